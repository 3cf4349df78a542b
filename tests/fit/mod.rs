//! Springs that are fitted to PhysBones.
