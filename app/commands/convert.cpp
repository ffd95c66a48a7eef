#include "app/export_batch.h"

namespace normalscope {

ExitStatus runConvert(const Arguments& arguments) {
    return runExportBatch(arguments, [](ExportJob& job, Task&) { return job.model.scene; });
}

}  // namespace normalscope
