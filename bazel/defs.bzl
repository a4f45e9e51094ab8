"""`underglow_materials` and `underglow_check`."""

_TOOLCHAIN = Label("//:toolchain_type")

_COMMON = {
    "srcs": attr.label_list(allow_files = True, mandatory = True, doc = "Material and shader files."),
    "deps": attr.label_list(allow_files = True, doc = "Modules, includes, images and the lock file."),
    "project": attr.label(allow_single_file = [".lua"], doc = "The project file."),
    "batch": attr.int(default = 1, doc = "How many of `srcs` one action takes."),
    "flags": attr.string_list(doc = "Further flags. `$(location)` names a file of `deps`."),
}

def _run(ctx, mnemonic, arguments, inputs, outputs):
    ctx.actions.run(
        mnemonic = mnemonic,
        progress_message = "%s %%{output}" % mnemonic,
        executable = ctx.toolchains[_TOOLCHAIN].program,
        # Bazel counts an action as one core, and runs many.
        arguments = arguments[:1] + ["--jobs=1"] + arguments[1:],
        inputs = inputs,
        outputs = outputs,
        toolchain = _TOOLCHAIN,
    )

def _run_batches(ctx, mnemonic, arguments, extension, more_inputs = []):
    """Adds an action for each batch, and returns the file that each writes."""
    if ctx.attr.batch < 1:
        fail("batch must be at least 1")
    project = [ctx.file.project] if ctx.file.project else []
    arguments = arguments + ["--project=" + file.path for file in project]
    arguments += [ctx.expand_location(flag, ctx.attr.deps) for flag in ctx.attr.flags]
    shared = depset(ctx.files.deps + project + more_inputs)
    outputs = []
    for first in range(0, len(ctx.files.srcs), ctx.attr.batch):
        sources = ctx.files.srcs[first:first + ctx.attr.batch]
        name = sources[0].short_path.removeprefix(ctx.label.package + "/").removeprefix("../")
        output = ctx.actions.declare_file("%s/%s%s" % (ctx.label.name, name.removesuffix(".lua"), extension))
        paths = [source.path for source in sources]
        inputs = depset(sources, transitive = [shared])
        _run(ctx, mnemonic, arguments + ["--output=" + output.path, "--"] + paths, inputs, [output])
        outputs.append(output)
    return outputs

def _materials(ctx):
    arguments = ["build"] + ["--target=" + target for target in ctx.attr.targets]
    arguments += ["--tier=" + tier for tier in ctx.attr.tiers] + (["--strip"] if ctx.attr.strip else [])
    packs = _run_batches(ctx, "UnderglowBuild", arguments, ".ugpack")
    if ctx.outputs.header and not ctx.outputs.pack:
        fail("header needs pack")
    if not ctx.outputs.pack:
        return [DefaultInfo(files = depset(packs), runfiles = ctx.runfiles(packs))]
    if not ctx.outputs.pack.basename.removesuffix(".zst").endswith(".ugpack"):
        fail("pack must end in .ugpack or .ugpack.zst")
    headers = [ctx.outputs.header] if ctx.outputs.header else []
    arguments = ["build", "--output=" + ctx.outputs.pack.path] + ["--header=" + file.path for file in headers]
    _run(ctx, "UnderglowMerge", arguments + [pack.path for pack in packs], packs, [ctx.outputs.pack] + headers)
    return [DefaultInfo(files = depset([ctx.outputs.pack] + headers), runfiles = ctx.runfiles([ctx.outputs.pack]))]

underglow_materials = rule(
    implementation = _materials,
    doc = "Compiles materials into a pack for each action, and merges those if `pack` is given.",
    attrs = _COMMON | {
        "targets": attr.string_list(doc = "Default: the project's."),
        "tiers": attr.string_list(doc = "Default: all."),
        "strip": attr.bool(doc = "As --strip."),
        "pack": attr.output(doc = "One .ugpack or .ugpack.zst of them all."),
        "header": attr.output(doc = "The C header of that pack."),
    },
    toolchains = [_TOOLCHAIN],
)

def _check(ctx):
    baseline = [ctx.file.baseline] if ctx.file.baseline else []
    arguments = ["check", "--format=json"] + ["--baseline=" + file.path for file in baseline]
    return [DefaultInfo(files = depset(_run_batches(ctx, "UnderglowCheck", arguments, ".json", baseline)))]

underglow_check = rule(
    implementation = _check,
    doc = "Fails to build if `underglow check` fails. Each action leaves its findings as JSON.",
    attrs = _COMMON | {"baseline": attr.label(allow_single_file = True, doc = "As --baseline.")},
    toolchains = [_TOOLCHAIN],
)
