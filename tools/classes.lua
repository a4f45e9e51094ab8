-- The values and tables that a material file handles, for tools/definitions.lua. A test checks that
-- every key which templates/language/ accepts is here.

--- A shader value. Its parts are read as `v.xy`, `v.bgr` or `v[1]`.
---@class Value
---@field x Value
---@field y Value
---@field z Value
---@field w Value
---@field xy Value
---@field xyz Value
---@field rgb Value
---@field [string] Value
---@field [integer] Value
---@operator add(any): Value
---@operator sub(any): Value
---@operator mul(any): Value
---@operator div(any): Value
---@operator idiv(any): Value
---@operator mod(any): Value
---@operator pow(any): Value
---@operator unm: Value
---@operator band(any): Value
---@operator bor(any): Value
---@operator bxor(any): Value
---@operator bnot: Value

--- A term with its arguments, for a material's `lighting`, `deform` or `output`.
---@class Term

--- What a value term gives: a shader value, or a table of them.
---@class TermResult: Value, table

---@alias Terms Term|(Terms|false)[]

---@class TermKeys
---@field from? string The term is off below this tier.
---@field gameplay? boolean The same on every tier, or the build fails.
---@field name? string Its label in reports.

---@class DirectKeys: TermKeys
---@field source? table A { direction, color }, or a list of them. Default: the key light.

---@class Surface
---@field base_color? Number Default: 1.
---@field alpha? Number Default: 1.
---@field metallic? Number Default: 0.
---@field roughness? Number Default: 0.5.
---@field specular? Number Default: 0.5.
---@field occlusion? Number Default: 1.
---@field emissive? Number Default: 0.
---@field normal? Number In world space. Default: the mesh's.
---@field position? Number Where it is lit, in world space. Default: the mesh's.

---@alias LintLevel "off"|"note"|"warning"|"error"|false

--- A level for each rule, and the settings that rules need.
---@class Lint
---@field max_texture_size? integer|false The longest side of a texture's file, in texels.
---@field name_pattern? string|false A Lua pattern for the names of materials.
---@field first_person? boolean Only its own player sees it, so shadows and sight may vary by tier.
---@field albedo? LintLevel
---@field metallic? LintLevel
---@field color_space? LintLevel
---@field normal_length? LintLevel
---@field normal_green? LintLevel
---@field texture_file? LintLevel
---@field texture_size? LintLevel
---@field energy? LintLevel
---@field uniform_roughness? LintLevel
---@field fine_detail? LintLevel
---@field tiling_seam? LintLevel
---@field double_tint? LintLevel
---@field raw_tint? LintLevel
---@field repeated_tint? LintLevel
---@field tier_shadows? LintLevel
---@field tier_sight? LintLevel
---@field tier_cost? LintLevel
---@field unused? LintLevel
---@field name? LintLevel

---@class DepthBias Positive is away from the camera.
---@field constant? integer In the depth buffer's smallest steps.
---@field slope? number Times the change of depth from one pixel to the next.

---@class StencilFace
---@field compare? CompareName Of the reference with what is stored.
---@field fail? StencilOpName
---@field depth_fail? StencilOpName
---@field pass? StencilOpName

---@class Stencil: StencilFace
---@field reference? integer
---@field read_mask? integer
---@field write_mask? integer
---@field front? StencilFace
---@field back? StencilFace

---@class Preview How a material is best seen, in pictures and in the report.
---@field mesh? string A glTF, GLB or OBJ file, from this file's folder.
---@field shape? "sphere"|"plane"|"torus"|"box" In place of a mesh.
---@field scale? Number One number, or a vec3.
---@field distance? number From the camera to its centre. Default: where it just fits.

---@class MaterialKeys
---@field name? string Default: the file's.
---@field base? Material The material to start from.
---@field class? string Takes a budget from the project.
---@field budget? Budget By tier: a number of instructions, or a table of metrics.
---@field domain? DomainName
---@field surface? Surface|TermResult
---@field lighting? Terms
---@field deform? Terms
---@field output? Terms
---@field usage? ("skinned"|"instanced")[]
---@field passes? ("shadow"|"motion"|string)[]|{ color?: boolean, depth?: boolean }
---@field tags? table Strings, numbers and booleans, for the engine.
---@field from? string A cosmetic material is absent below this tier.
---@field cosmetic? boolean Its position and alpha may vary by tier.
---@field precision? Precision
---@field defaults? table<string, any> New defaults, by parameter.
---@field lint? Lint|false Over those of its base, its class and the project.
---@field preview? Preview Over that of its base.
---@field blend? BlendName
---@field cull? CullName
---@field depth_test? boolean
---@field depth_write? boolean
---@field depth_bias? DepthBias|false
---@field stencil? Stencil|false
---@field alpha_to_coverage? boolean
---@field alpha_cutoff? Number|false Discards where alpha is less.
---@field depth_position? Number|false A point in world space, whose depth the pixel takes.

---@class Material: MaterialKeys
---@field surface table<string, Value>

---@alias StageFile string|{ file: string, entry?: string } A file of GLSL, HLSL or SPIR-V.

---@class ShaderPass What it leaves out is as the shader has it.
---@field vertex? StageFile
---@field fragment? StageFile
---@field defines? table<string, any> Over the shader's.
---@field blend? BlendName
---@field cull? CullName
---@field depth_test? boolean
---@field depth_write? boolean
---@field depth_bias? DepthBias|false
---@field stencil? Stencil|false
---@field alpha_to_coverage? boolean

---@class ShaderKeys
---@field passes? table<string, ShaderPass> Those besides `color`, by name.
---@field name? string Default: the file's.
---@field vertex? StageFile
---@field fragment? StageFile
---@field compute? StageFile It stands alone.
---@field bindings? "assigned"|"source" Default: the project's.
---@field defines? table<string, any> Macros. A table gives one a value for each tier.
---@field options? string[] Each combination is compiled, with those that are on defined as 1.
---@field class? string Takes a budget from the project.
---@field budget? Budget By tier: a number of instructions, or a table of metrics.
---@field domain? DomainName
---@field tags? table Strings, numbers and booleans, for the engine.
---@field from? string A cosmetic shader is absent below this tier.
---@field cosmetic? boolean
---@field precision? Precision
---@field defaults? table<string, any> New defaults, by parameter.
---@field lint? Lint|false Over those of its class and the project.
---@field preview? Preview
---@field blend? BlendName
---@field cull? CullName
---@field depth_test? boolean
---@field depth_write? boolean
---@field depth_bias? DepthBias|false
---@field stencil? Stencil|false
---@field alpha_to_coverage? boolean

---@class TextureKeys
---@field space? SpaceName Required, except for shadows and integers.
---@field kind? TextureKindName
---@field type? "float"|"int"|"uint"
---@field channels? 2|4 2 for a normal map that holds only x and y, such as BC5.
---@field wrap? WrapName
---@field filter? FilterName
---@field default? Number What to bind when there is no texture.
---@field file? string An image for previews and the lint, relative to this file.

---@class Hotspot
---@field direction Number With Y up.
---@field size? number In degrees. Default: 10.
---@field color? Number
---@field intensity? Number

---@class PanoramaKeys
---@field file? string An equirectangular image.
---@field color? Number
---@field hotspots? Hotspot[]
---@field size? integer A power of two from 8 to 512. Default: 64.

---@class SampleKeys
---@field lod? Number
---@field bias? Number
---@field gradients? Number[]
---@field compare? Number For a shadow texture.
---@field offset? Number A constant number of texels, from -8 to 7.

---@class GatherKeys
---@field channel? "r"|"g"|"b"|"a"
---@field compare? Number For a shadow texture.
---@field offset? Number A constant number of texels, from -8 to 7.

---@class FetchKeys
---@field lod? Number An int.

---@class Binding
---@field set integer
---@field binding integer
---@field slot integer

---@class Member
---@field name string
---@field type TypeName
---@field count? integer Makes it an array.
---@field offset? integer Default: after the last, by std140.
---@field identifier? string Its name in GLSL and ESSL, as is every `identifier`.

---@class BlockBinding: Binding
---@field identifier? string
---@field loose? boolean Its members are plain uniforms in GLSL and ESSL.

---@class Block: BlockBinding
---@field name string
---@field scope? "frame"|"object" Its members are read as `frame.name` or `object.name`.
---@field members Member[]

---@class Attribute
---@field name string
---@field type TypeName
---@field location integer
---@field semantic? string
---@field identifier? string
---@field per_instance? boolean

---@class BufferMember
---@field name string
---@field type TypeName
---@field offset? integer Default: after the last, by std140.

---@class BufferKeys
---@field count integer
---@field members BufferMember[]
---@field default? table One element for all of them, or a list of the first ones.

---@class SceneBuffer: BufferKeys, Binding
---@field name string
---@field identifier? string

---@class SceneTexture: TextureKeys, Binding
---@field name string
---@field identifier? string

---@class Contract
---@field base? Contract|Contract[] What it extends.
---@field blocks? Block[]
---@field attributes? Attribute[]
---@field textures? SceneTexture[]
---@field buffers? SceneBuffer[]
---@field parameters? BlockBinding
---@field first_texture? Binding
---@field inputs? table<string, fun(engine: table): any>
---@field screen_origin? "top"|"bottom"
---@field depth_range? "zero_to_one"|"minus_one_to_one"
---@field reversed_z? boolean
---@field omit_version? boolean GLSL and ESSL start without `#version`.
---@field encode_srgb? boolean The colour pass writes sRGB, for a target that does not encode.
---@field decode_srgb? boolean Shaders decode sRGB textures, for an engine that does not.

---@class Engine What `_engines/NAME.lua` returns.
---@field target "glsl"|"essl"|"hlsl"|"msl"|"wgsl"|"statements"
---@field contract? Contract
---@field passes? string[] Those that it draws with. Default: color.
---@field usage? ("skinned"|"instanced")[] Those that need a variant of their own.
---@field lacks? table<string, string> Advice, by the name of an input that it cannot supply.
---@field adds? string What it adds to the code that is counted.
---@field images? ("png"|"jpg"|"tga"|"hdr"|"dds"|"ktx2")[] The formats that it loads.
---@field files fun(material: table, refuse: fun(item: table, message: string)): table Text by path.

---@class Pass
---@field color? Number|Number[] A vec4, or up to four.
---@field position? Number
---@field discard? Value|false
---@field depth? Number|false What the depth buffer is to hold, from 0 to 1.
---@field blend? BlendName
---@field cull? CullName
---@field depth_test? boolean
---@field depth_write? boolean
---@field depth_bias? DepthBias|false
---@field stencil? Stencil|false
---@field alpha_to_coverage? boolean

---@alias Precision "full"|"half"|table<string, "full"|"half"> One, or one for each tier.

---@class MaterialClass
---@field precision? Precision
---@field budget? Budget
---@field lint? Lint|false

---@class ProjectKeys
---@field tiers? string[] Lowest first. Default: low, medium and high.
---@field targets? table Names, or versions by name, as in { "spirv", glsl = 450 }.
---@field classes? table<string, MaterialClass>
---@field paths? string[] More folders for `require`.
---@field up? "y"|"z"
---@field precision? Precision
---@field bindings? "assigned"|"source" Of hand-written shaders.
---@field optimize? "slots"|"time" What the optimiser and `fit` lower.
---@field profile? string The GPU that cycles are for: a name, or a .lua file of its rates.
---@field preshader? boolean Moves arithmetic on parameters to the CPU.
---@field terms? table<string, table<string, function>> Replacements, by library.
---@field channels? table<string, { type: string, default?: Number }> More keys for surfaces.
---@field passes? table<string, fun(shaded: Shaded): Pass>
---@field contract? Contract
---@field engine? "godot"|"three"|"raylib"|string It brings the contract and the target.
---@field lint? Lint|false
