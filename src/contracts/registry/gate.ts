/** A version whose reliability is under this is neither found nor called. */
export const RELIABILITY_GATE = 0.8;
