"""Makes `@underglow_toolchains` from release archives."""

_BUILD = """
filegroup(
    name = "program",
    srcs = glob(["*/bin/underglow", "*/bin/underglow.exe"], allow_empty = True),
    visibility = ["//visibility:public"],
)
"""

_TOOLCHAIN = """
underglow_toolchain(name = "{name}_program", program = "@{name}//:program")

toolchain(
    name = "{name}",
    exec_compatible_with = {constraints},
    toolchain = ":{name}_program",
    toolchain_type = "{type}",
)
"""

def _release(ctx):
    if ctx.attr.archive:
        ctx.extract(ctx.attr.archive)
    else:
        ctx.download_and_extract(ctx.attr.urls, sha256 = ctx.attr.sha256)
    ctx.file("BUILD.bazel", _BUILD)

_SOURCE = {
    "archive": attr.label(doc = "An archive among your own files."),
    "urls": attr.string_list(doc = "Or where to download one."),
    "sha256": attr.string(doc = "Its line in the release's SHA256SUMS."),
}

_release_repository = repository_rule(implementation = _release, attrs = _SOURCE)

def _toolchains(ctx):
    ctx.file("BUILD.bazel", ctx.attr.build)

# Apart from the archives, so that only the one for the machine that runs the actions is fetched.
_toolchains_repository = repository_rule(implementation = _toolchains, attrs = {"build": attr.string()})

def _underglow(ctx):
    build = 'load("%s", "underglow_toolchain")\n' % Label(":toolchain.bzl")
    for index, tag in enumerate([tag for module in ctx.modules for tag in module.tags.release]):
        if bool(tag.archive) == bool(tag.urls) or (tag.urls and not tag.sha256):
            fail("underglow.release takes either archive, or urls and sha256")
        name = "release_%d" % index
        _release_repository(name = name, archive = tag.archive, urls = tag.urls, sha256 = tag.sha256)
        build += _TOOLCHAIN.format(
            name = name,
            constraints = [str(constraint) for constraint in tag.exec_compatible_with],
            type = Label("//:toolchain_type"),
        )
    _toolchains_repository(name = "underglow_toolchains", build = build)
    return ctx.extension_metadata(reproducible = True)

underglow = module_extension(
    implementation = _underglow,
    tag_classes = {"release": tag_class(attrs = _SOURCE | {
        "exec_compatible_with": attr.label_list(doc = "The machines that it runs on. Default: any."),
    })},
)
