// What goes into drawing one variant in one pose.

class Setter {
    /**
     * @param {Subject} drawn
     * @param {Variant} variant
     * @param {Drawing} drawing
     * @param {Studio} studio
     * @param {Pose} pose Its distance is given.
     */
    constructor(drawn, variant, drawing, studio, pose) {
        this.drawn = drawn;
        this.variant = variant;
        this.drawing = drawing;
        this.studio = studio;
        this.pose = pose;
        this.set = studio.sets[pose.shape];
        /** @type {string[]} */
        this.warnings = [];
    }

    /** @returns {Promise<Shot>} */
    async prepare() {
        const {variant, studio, set, warnings} = this;
        const stages = variant.code.essl;
        const code = await readText(stages.vertex) + await readText(stages.fragment);
        const unknown = inputsRead(this.drawn, code).filter(name => studio.unknown.includes(name));
        const members = this.drawn.reflection.blocks.flatMap(block => block.members);
        if (members.some(member => member.type === "mat4" && unknown.includes(member.name)))
            throw new Error(
                `Not drawn: previews have no value for this contract's ${unknown.join(", ")}.`);
        if (unknown.length)
            warnings.push(`Drawn with 0 for the engine's ${unknown.join(", ")}.`);
        const painter = getPainter();
        const shot = {
            studio,
            state : variant.state,
            encodes : variant.encodes,
            program : await painter.program(stages),
            backdrop : await painter.texture(set.backdrop,
                                             {kind : "2d", wrap : "clamp", filter : "nearest"}),
            blocks : await this.prepareBlocks(),
            textures : await this.prepareTextures(),
            attributes : await this.prepareAttributes(),
            indices : await painter.buffer(set.indices, GL.ELEMENT_ARRAY_BUFFER, false),
            indexCount : set.indices[2] / 4,
        };
        return variant.is_outline ? {...shot, beneath : await this.greyShape(shot)} : shot;
    }

    async prepareBlocks() {
        const {drawing, studio, pose, set} = this;
        return Promise.all(this.drawn.reflection.blocks.map(async block => {
            const bytes = block.parameters ? parameterBytes(this.drawn, block, drawing)
                                           : poseBlock(await readBytes(set.blocks[block.name]),
                                                       block, pose, studio.z_up, set);
            return {identifier : block.identifier, bytes};
        }));
    }

    async prepareTextures() {
        const {variant, drawing, set, warnings} = this;
        const textures = [];
        for (const [i, sampled] of this.drawn.reflection.textures.entries()) {
            if (!variant.textures.includes(sampled.name))
                continue;
            const {image, file} = drawing.textures[i];
            /** @type {Picture|undefined} */
            const own = file ? await readJson(file) : set.images[sampled.name];
            if (own?.problem)
                warnings.push(`Cannot read the file of ${sampled.name}: ${own.problem}.`);
            textures.push(
                {sampled, texture : await getPainter().texture(own?.mips ? own : image, sampled)});
        }
        for (const buffer of this.drawn.reflection.buffers || []) {
            const {name, identifier, origin, format, width, height} = buffer;
            const pixels = (origin === "engine" ? set : drawing).buffers[name];
            const sampled =
                {name, identifier, file : "", kind : "2d", wrap : "clamp", filter : "nearest"};
            const picture = {format, mips : [ {width, height, depth : 1, pixels} ]};
            textures.push({sampled, texture : await getPainter().texture(picture, sampled)});
        }
        return textures;
    }

    prepareAttributes() {
        const {variant, set} = this;
        const read =
            this.drawn.reflection.attributes.filter(one => variant.attributes.includes(one.name));
        return Promise.all(read.map(async attribute => {
            const given = attribute.is_parameter ? this.drawn.parameters.get(attribute.name)
                          : /^(previous_)?row[012]$/.test(attribute.name)
                              ? await this.instanceRow(Number(attribute.name.at(-1)))
                              : set.settings[`mesh.${attribute.name}`];
            const value =
                [ 0, 0, 0, 1 ].map((missing, i) => given ? given[i % given.length] : missing);
            const stream = set.streams.find(one => one.name === attribute.name);
            if (given || !stream)
                return {attribute, value};
            const buffer =
                await getPainter().buffer(stream.values, GL.ARRAY_BUFFER, isWhole(attribute.type));
            return {attribute, value, buffer, components : stream.components};
        }));
    }

    /**
     * Of the matrix of the one instance, which follows the pose as the model's does.
     * @param {number} row
     */
    async instanceRow(row) {
        const model = new Float32Array(16);
        for (const stream of this.set.streams.filter(({name}) => /^row\d$/.test(name)))
            new Float32Array(await readBytes(stream.values))
                .forEach((value, column) => model[column * 4 + Number(stream.name[3])] = value);
        placeModel(model, this.pose, this.studio.z_up, this.set.centre);
        return [ 0, 4, 8, 12 ].map(column => model[column + row]);
    }

    /**
     * @param {Shot} outline
     * @returns {Promise<Shot>}
     */
    async greyShape(outline) {
        const painter = getPainter();
        const values = new Float32Array(36);
        values[outline.studio.z_up ? 34 : 33] = 1;
        this.drawn.reflection.blocks.forEach((block, i) => block.members.forEach(member => {
            const place = [ "view_projection", "model" ].indexOf(member.name);
            if (place >= 0 && !block.parameters)
                values.set(new Float32Array(outline.blocks[i].bytes, member.offset, 16),
                           place * 16);
        }));
        const streams = this.set.streams.slice(0, 2);
        const attributes = await Promise.all(streams.map(
            async ({name, components, values}, location) => ({
                attribute :
                    {name, location, type : "vec3", per_instance : false, is_parameter : false},
                buffer : await painter.buffer(values, GL.ARRAY_BUFFER, false),
                components,
                value : [],
            })));
        return {
            ...outline,
            program : painter.greyProgram,
            state : {blend : "opaque", cull : "back", depth_test : true, depth_write : true},
            blocks : [ {identifier : "grey", bytes : values.buffer} ],
            textures : [],
            attributes,
        };
    }
}
