// The data that compiler/report/page*.c write. Only the type checker reads this file.

/** @typedef {[chunk: number, offset: number, size: number]} Stored */
/** @typedef {Record<string, number>} Cost */
/** @typedef {{name: string, absent: boolean, cost: Cost, budget: Cost}} Tier */
/** @typedef {{path: string, text: Stored}} Source */

/**
 * @typedef {object} Finding
 * @property {string} rule
 * @property {boolean} lint Whether the rule is one of the lint's.
 * @property {string} severity
 * @property {string} material
 * @property {string} path
 * @property {number} line
 * @property {string} message
 * @property {string[]} notes
 */

/** @typedef {{material: string, variant: string, cost: Cost}} Recorded */

/**
 * @typedef {object} Change
 * @property {string} material
 * @property {string} variant
 * @property {"hurt"|"helped"|"added"|"removed"} kind
 * @property {string} metric
 * @property {number} before
 * @property {number} after
 * @property {boolean} unbounded It is hurt by a loop with no bound, whatever the figures.
 */

/**
 * A material, or a file that did not compile. The page adds the last five.
 * @typedef {object} Row
 * @property {string} name
 * @property {string} path
 * @property {Tier[]} tiers
 * @property {string} [class]
 * @property {string} [domain]
 * @property {number} [variants]
 * @property {number} [textures]
 * @property {Stored} [details]
 * @property {Stored} [stand_in] Its details under the contract that pictures are drawn with.
 * @property {Source[]} [failed]
 * @property {Finding[]} errors Why its file does not compile now.
 * @property {Finding[]} findings
 * @property {Recorded[]} recorded
 * @property {Change[]} changes
 * @property {string} words
 */

/**
 * @typedef {object} Index
 * @property {string[]} metrics
 * @property {Row[]} rows
 * @property {Finding[]} findings
 * @property {{name: string, recorded: Recorded[], changes: Change[]}} [baseline]
 */

/**
 * What `report --watch` leaves beside the page after each save.
 * @typedef {object} News
 * @property {string} session Pages of one session number their chunks alike.
 * @property {number} first_chunk
 * @property {string[]} chunks
 * @property {Stored} index
 */

/** @typedef {{source: number, line: number}} Place The source is -1 if there is none. */
/** @typedef {{instructions: number, vertex_instructions: number}} Share */

/**
 * @typedef {object} VariantDetails
 * @property {Record<string, Record<string, Stored>>} code By target, then stage.
 * @property {boolean} [encodes] It writes the display's signal, not linear light.
 * @property {boolean} [is_outline]
 * @property {(Share & Place & {name: string, form: string})[]} terms
 * @property {(Share & Place)[]} lines
 */

/**
 * @typedef {object} Details
 * @property {Stored} reflection
 * @property {Source[]} sources
 * @property {VariantDetails[]} variants In the reflection's order.
 * @property {string[]} own_defaults The parameters that its own `defaults` names.
 * @property {Drawing} [drawing]
 */

/**
 * @typedef {object} Picture
 * @property {"srgb8"|"unorm8"|"half"|"depth"|"int"|BufferLayout["format"]} format
 * @property {{width: number, height: number, depth: number, pixels: Stored}[]} mips
 * @property {string} [problem] In place of the rest, for a file that cannot be read.
 */

/**
 * @typedef {object} Drawing
 * @property {number[]} constants
 * @property {number[][]} steps
 * @property {{image: Picture, file?: Stored}[]} textures In the reflection's order.
 * @property {Record<string, Stored>} buffers The material's.
 * @property {Stored} studio
 * @property {Stored} [mesh] A set with the material's own mesh.
 * @property {{shape: string, scale: number[], distance: number}} preview A distance of 0 fits.
 */

/**
 * @typedef {object} StudioSet
 * @property {Stored} indices
 * @property {{name: string, components: number, values: Stored}[]} streams
 * @property {Record<string, number[]>} settings
 * @property {Picture} backdrop
 * @property {Record<string, Picture>} images
 * @property {Record<string, Stored>} blocks
 * @property {Record<string, Stored>} buffers The engine's.
 * @property {Float32Array} positions The page adds them.
 * @property {number[]} centre Of the mesh.
 * @property {number} distance The camera's.
 * @property {number[]} light_direction
 * @property {number} time
 */

/**
 * @typedef {object} Studio
 * @property {number} size
 * @property {number} samples
 * @property {boolean} z_up
 * @property {boolean} reversed_z
 * @property {string[]} unknown The contract's members that previews have no value for.
 * @property {Record<string, StudioSet>} sets By shape.
 */

// The parts of reflection.json that the page reads. docs/reference/command-line.md describes them.

/**
 * @typedef {object} Member
 * @property {string} name
 * @property {string} identifier
 * @property {string} type
 * @property {number} offset
 * @property {boolean} is_color
 * @property {number} [count]
 * @property {number} [min]
 * @property {number} [max]
 * @property {number|boolean|(number|boolean)[]} [default]
 */

/**
 * @typedef {object} Block
 * @property {string} name
 * @property {string} identifier
 * @property {number} size
 * @property {boolean} parameters
 * @property {Member[]} members
 */

/**
 * @typedef {object} BufferLayout
 * @property {string} name
 * @property {string} identifier
 * @property {string} origin
 * @property {"r32ui"|"rg32ui"|"rgba32ui"} format
 * @property {number} width
 * @property {number} height
 */

/** @typedef {Record<"name"|"identifier"|"file"|"kind"|"wrap"|"filter", string>} Sampled */

/**
 * @typedef {object} Attribute
 * @property {string} name
 * @property {string} type
 * @property {number} location
 * @property {boolean} per_instance
 * @property {boolean} is_parameter
 */

/**
 * @typedef {object} ReflectedVariant
 * @property {string} tier
 * @property {string} pass
 * @property {string} stem
 * @property {string[]} options
 * @property {string[]} options_read
 * @property {string[]} textures
 * @property {string[]} attributes
 * @property {Cost} cost
 * @property {RenderState} state
 */

/**
 * @typedef {object} RenderState As much as one draw can show.
 * @property {string} blend
 * @property {string} cull
 * @property {boolean} depth_test
 * @property {boolean} depth_write
 * @property {boolean} [alpha_to_coverage]
 * @property {{constant: number, slope: number}} [depth_bias]
 */

/**
 * @typedef {object} Reflection
 * @property {string[]} passes
 * @property {string[]} options
 * @property {Block[]} blocks
 * @property {BufferLayout[]} [buffers]
 * @property {Sampled[]} textures
 * @property {Attribute[]} attributes
 * @property {ReflectedVariant[]} variants
 */

/** @typedef {ReflectedVariant & VariantDetails} Variant */

/**
 * A material that is open, and what its reader has chosen.
 * @typedef {object} Subject
 * @property {Row} row
 * @property {Details} details
 * @property {Reflection} reflection
 * @property {Variant[]} variants
 * @property {Set<string>} options
 * @property {Map<string, number[]>} parameters
 * @property {Work} work
 */

/**
 * @typedef {object} Pose
 * @property {string} shape
 * @property {number[]} scale
 * @property {number} distance 0 for one at which the shape just fits.
 * @property {number} turn In degrees, as are the next three.
 * @property {number} tilt
 * @property {number} azimuth
 * @property {number} elevation
 * @property {number} brightness
 * @property {number} time
 */

/**
 * What a reader has done to one material. It holds only what they have touched.
 * @typedef {object} Work
 * @property {string[]} options
 * @property {Record<string, {from: number[], to: number[]}>} tuning
 * @property {Partial<Pose>} pose
 * @property {Record<string, string>} choices
 */
