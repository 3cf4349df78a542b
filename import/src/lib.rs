//! Reads avatar files into tassel descriptions and clips.
