//! Files for JavaScript.
