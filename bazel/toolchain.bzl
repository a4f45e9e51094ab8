"""The `underglow` program as a toolchain."""

def _toolchain(ctx):
    return [platform_common.ToolchainInfo(program = ctx.file.program)]

underglow_toolchain = rule(
    implementation = _toolchain,
    doc = "Give it to `toolchain`, with the type `@underglow//:toolchain_type`.",
    attrs = {"program": attr.label(allow_single_file = True, mandatory = True, cfg = "exec")},
)
