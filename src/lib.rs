//! Bone dynamics for crowds of avatars.
