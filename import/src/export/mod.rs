//! Writes a model as a VRM.
