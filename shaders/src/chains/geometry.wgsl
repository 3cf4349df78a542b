// The bone in a cell: compiled for most avatars, and worked out on each pass for a flexible one.

fn geometry_of(cell: u32, flexible: bool) -> RowGeometry {
    if flexible {
        return load_RowGeometry(in_rows(my_flexible_geometries(), RowGeometry_quads, cell));
    }
    return read_RowGeometry(in_rows(my_geometries(), RowGeometry_quads, cell));
}
