// Dawn's devices, and its opinion of WGSL.
const {create, globals} =
    require(`${process.env.DAWN}/${process.platform}-${process.arch}/dawn.node`);
Object.assign(globalThis, globals);

// A device dies with its instance.
const instances = [];

// It has WebGPU's default limits, and those of the features that its adapter has.
async function openDevice(options, features) {
    instances.push(create(options));
    const adapter = await instances.at(-1).requestAdapter();
    if (!adapter)
        throw new Error("Dawn finds no adapter");
    return adapter.requestDevice(
        {requiredFeatures : features.filter(name => adapter.features.has(name))});
}

// Throws what Dawn says of the work, if anything.
async function checked(device, work) {
    device.pushErrorScope("validation");
    let result, failure;
    try {
        result = await work();
    } catch (error) {
        failure = error;
    }
    failure = await device.popErrorScope() ?? failure;
    if (failure)
        throw new Error(failure.message);
    return result;
}

// A warning fails too.
function compile(device, code) {
    return checked(device, async () => {
        const module = device.createShaderModule({code});
        for (const said of (await module.getCompilationInfo()).messages)
            throw new Error(`${said.type}: ${said.message}: ${code.split("\n")[said.lineNum - 1]}`);
        return module;
    });
}

// As docs/reference/platforms.md tells a host to.
function withHalves(code) {
    return code.replace("alias half = f32;", "enable f16; alias half = f16;");
}

// Gives a function that compiles code in both precisions, on devices that draw nothing.
async function openValidator() {
    const plain = await openDevice([ "backend=null" ], []);
    const halved = await openDevice([ "backend=null" ], [ "shader-f16" ]);
    return async code => {
        await compile(plain, code);
        if (withHalves(code) !== code)
            await compile(halved, withHalves(code));
    };
}

module.exports = {
    checked,
    compile,
    openDevice,
    openValidator,
    withHalves
};
