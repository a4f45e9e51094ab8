/* Emitted MSL includes this header, and needs nothing from it. */
