//! Models that are written as VRM.
