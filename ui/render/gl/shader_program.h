#pragma once

#include "core/base/math.h"

#include <epoxy/gl.h>

#include <initializer_list>
#include <map>
#include <span>
#include <string>

namespace normalscope {

/// A shader program whose stages are concatenated from files in resources/shaders.
class ShaderProgram {
public:
    using SourceFiles = std::initializer_list<const char*>;

    ShaderProgram(const std::string& defines, SourceFiles vertexFiles, SourceFiles fragmentFiles);
    ~ShaderProgram() { glDeleteProgram(id_); }
    ShaderProgram(const ShaderProgram&) = delete;
    ShaderProgram& operator=(const ShaderProgram&) = delete;

    void bind() const { glUseProgram(id_); }
    void setUniform(const char* name, int value) { glUniform1i(getUniformLocation(name), value); }
    void setUniform(const char* name, float value) { glUniform1f(getUniformLocation(name), value); }
    void setUniform(const char* name, const vec2& value) {
        glUniform2fv(getUniformLocation(name), 1, &value.x);
    }
    void setUniform(const char* name, const vec3& value) {
        glUniform3fv(getUniformLocation(name), 1, &value.x);
    }
    void setUniform(const char* name, const vec4& value) {
        glUniform4fv(getUniformLocation(name), 1, &value.x);
    }
    void setUniform(const char* name, const mat3& value) {
        glUniformMatrix3fv(getUniformLocation(name), 1, GL_FALSE, &value[0].x);
    }
    void setUniform(const char* name, const mat4& value) {
        glUniformMatrix4fv(getUniformLocation(name), 1, GL_FALSE, &value[0].x);
    }
    void setUniform(const char* name, std::span<const vec3> values) {
        glUniform3fv(getUniformLocation(name), static_cast<int>(values.size()), &values[0].x);
    }
    void setUniform(const char* name, std::span<const vec4> values) {
        glUniform4fv(getUniformLocation(name), static_cast<int>(values.size()), &values[0].x);
    }
    void setUniform(const char* name, std::span<const mat3> values) {
        glUniformMatrix3fv(getUniformLocation(name), static_cast<int>(values.size()), GL_FALSE,
                           &values[0][0].x);
    }

    void setUniform(const char* name, std::span<const int> values) {
        glUniform1iv(getUniformLocation(name), static_cast<int>(values.size()), values.data());
    }

private:
    /// `name` must be a string literal, because its address is the cache key.
    GLint getUniformLocation(const char* name);

    GLuint id_;
    std::map<const char*, GLint> uniformLocations_;
};

}  // namespace normalscope
