#include "ui/render/gl/shader_program.h"

#include "core/base/error.h"

#include <QFile>

#include <array>

namespace normalscope {
namespace {

void attachShader(GLuint program, GLenum stage, const std::string& defines,
                  ShaderProgram::SourceFiles files) {
    std::string source = "#version 330 core\n" + defines;
    for (const char* fileName : files) {
        QFile file(QString(":/shaders/") + fileName);
        if (!file.open(QFile::ReadOnly))
            throw Error(ErrorCode::Graphics, std::string("missing shader resource: ") + fileName);
        source += file.readAll().toStdString();
    }
    const GLuint shader = glCreateShader(stage);
    const char* sourceText = source.c_str();
    glShaderSource(shader, 1, &sourceText, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

}  // namespace

ShaderProgram::ShaderProgram(const std::string& defines, SourceFiles vertexFiles, SourceFiles fragmentFiles)
    : id_(glCreateProgram()) {
    attachShader(id_, GL_VERTEX_SHADER, defines, vertexFiles);
    attachShader(id_, GL_FRAGMENT_SHADER, defines, fragmentFiles);
    glLinkProgram(id_);
    GLint linkStatus = 0;
    glGetProgramiv(id_, GL_LINK_STATUS, &linkStatus);
    if (linkStatus != 0) return;
    std::array<char, 2000> infoLog{};
    glGetProgramInfoLog(id_, infoLog.size(), nullptr, infoLog.data());
    throw Error(ErrorCode::Graphics, std::string("shader program failed to link: ") + infoLog.data());
}

GLint ShaderProgram::getUniformLocation(const char* name) {
    const auto [entry, isNew] = uniformLocations_.try_emplace(name);
    if (isNew) entry->second = glGetUniformLocation(id_, name);
    return entry->second;
}

}  // namespace normalscope
