// Textures and samplers, with their entries in a layout as docs/reference/platforms.md derives
// them.

// By the runtime's enumerations.
const KINDS = [ "2d", "cube", "2d-array", "3d", "2d", "2d-array", "cube", "cube-array" ];
const SHADOW_KINDS = [ 4, 5, 6 ];
const FORMATS = [ "rgba32float", "rgba32sint", "rgba32uint" ];
const WRAPS = [ "repeat", "clamp-to-edge", "mirror-repeat" ];
const FILTERS = [ "linear", "nearest" ];

const COPY_DEPTH = `
@group(0) @binding(0) var source: texture_2d<f32>;
@vertex fn cover(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(i & 1, i / 2)) * 4 - 1, 0, 1);
}
@fragment fn copy(@builtin(position) at: vec4f) -> @builtin(frag_depth) f32 {
    return textureLoad(source, vec2i(at.xy), 0).r;
}`;
let copyDepth;

// Nothing but a draw can write 32-bit depths.
function toDepths(gpu, colors) {
    const {device, encoder} = gpu;
    const module = copyDepth ? null : device.createShaderModule({code : COPY_DEPTH});
    copyDepth ??= device.createRenderPipeline({
        layout : "auto",
        vertex : {module},
        fragment : {module, targets : []},
        depthStencil : {format : "depth32float", depthWriteEnabled : true, depthCompare : "always"}
    });
    const depths = gpu.keep(device.createTexture({
        size : [ colors.width, colors.height, colors.depthOrArrayLayers ],
        mipLevelCount : colors.mipLevelCount,
        format : "depth32float",
        usage : GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.RENDER_ATTACHMENT
    }));
    for (let baseMipLevel = 0; baseMipLevel < colors.mipLevelCount; baseMipLevel++) {
        for (let baseArrayLayer = 0; baseArrayLayer < colors.depthOrArrayLayers; baseArrayLayer++) {
            const part = {dimension : "2d", baseMipLevel, mipLevelCount : 1, baseArrayLayer};
            const pass = encoder.beginRenderPass({
                colorAttachments : [],
                depthStencilAttachment : {
                    view : depths.createView(part),
                    depthClearValue : 0,
                    depthLoadOp : "clear",
                    depthStoreOp : "store"
                }
            });
            pass.setPipeline(copyDepth);
            pass.setBindGroup(0, device.createBindGroup({
                layout : copyDepth.getBindGroupLayout(0),
                entries : [ {binding : 0, resource : colors.createView(part)} ]
            }));
            pass.draw(3);
            pass.end();
        }
    }
    return depths;
}

function upload(gpu, given) {
    const isSolid = KINDS[given.kind] === "3d";
    const texture = gpu.keep(gpu.device.createTexture({
        size : given.size,
        dimension : isSolid ? "3d" : "2d",
        mipLevelCount : given.mips.length,
        format : FORMATS[given.type],
        usage : GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST
    }));
    given.mips.forEach((texels, mipLevel) => {
        const size =
            given.size.map((side, axis) => axis < 2 || isSolid ? side >> mipLevel || 1 : side);
        gpu.device.queue.writeTexture({texture, mipLevel}, gpu.bytes(texels),
                                      {bytesPerRow : size[0] * 16, rowsPerImage : size[1]}, size);
    });
    return SHADOW_KINDS.includes(given.kind) ? toDepths(gpu, texture) : texture;
}

// The texture, and any sampler, each with its group, its entry in a layout and its resource.
function bindTexture(gpu, given) {
    const {group, binding} = given;
    const isShadow = SHADOW_KINDS.includes(given.kind);
    const viewDimension = KINDS[given.kind], filter = FILTERS[given.filter];
    const floats = filter === "linear" ? "float" : "unfilterable-float";
    const sampleType = isShadow ? "depth" : [ floats, "sint", "uint" ][given.type];
    const resource = upload(gpu, given).createView({dimension : viewDimension});
    const texture = {group, resource, entry : {binding, texture : {sampleType, viewDimension}}};
    if (!given.samplerBinding)
        return [ texture ];
    const sampler = gpu.device.createSampler({
        addressModeU : WRAPS[given.wrap],
        addressModeV : WRAPS[given.wrap],
        addressModeW : WRAPS[given.wrap],
        minFilter : filter,
        magFilter : filter,
        mipmapFilter : filter,
        ...isShadow &&
            {
                compare: "less-equal"
            }
    });
    const type = isShadow ? "comparison" : filter === "linear" ? "filtering" : "non-filtering";
    return [
        texture,
        {group, resource : sampler, entry : {binding : given.samplerBinding, sampler : {type}}}
    ];
}

module.exports = {bindTexture};
