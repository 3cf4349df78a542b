//! Copies that reuse memory.

/// Implements `Clone` with a `clone_from` that goes field by field, and so keeps the memory that the target has. The
/// derived one makes a new value. A field that is not listed does not compile.
#[macro_export]
macro_rules! clone_by_field {
    ($name:ident $(<$parameter:ident>)? { $($field:ident),* $(,)? }) => {
        impl $(<$parameter: Clone>)? Clone for $name $(<$parameter>)? {
            fn clone(&self) -> Self {
                Self { $($field: Clone::clone(&self.$field)),* }
            }

            #[inline]
            fn clone_from(&mut self, source: &Self) {
                $(Clone::clone_from(&mut self.$field, &source.$field);)*
            }
        }
    };
}
