#include "backends/result.h"

#include <spirv-tools/libspirv.h>

ug_backend_result ug_validate_spirv(ug_spirv spirv) {
    spv_context context = spvContextCreate(SPV_ENV_VULKAN_1_0);
    spv_validator_options options = spvValidatorOptionsCreate();
    /* Friendly names cost a further parse of every module, valid or not. */
    spvValidatorOptionsSetFriendlyNames(options, false);

    spv_const_binary_t binary = {spirv.words, spirv.count};
    spv_diagnostic diagnostic = NULL;
    ug_backend_result result = {
        .ok = spvValidateWithOptions(context, options, &binary, &diagnostic) == SPV_SUCCESS};
    if (!result.ok && diagnostic)
        result = ug_backend_result_copy(false, diagnostic->error);

    spvDiagnosticDestroy(diagnostic);
    spvValidatorOptionsDestroy(options);
    spvContextDestroy(context);
    return result;
}
