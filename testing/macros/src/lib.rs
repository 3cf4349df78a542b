//! The `#[test]` attribute of `tassel-testing`. Rust wants an attribute in a crate of its own.

use proc_macro::TokenStream;

/// Registers a function with the runner.
///
/// `#[test(long)]` marks a long run, which only `--ignored` starts. `#[test(quick)]` says that none of
/// its cases is one, whatever `Cases::is_long` says.
#[proc_macro_attribute]
pub fn test(option: TokenStream, mut function: TokenStream) -> TokenStream {
    let mut from_keyword = function.clone().into_iter().skip_while(|token| token.to_string() != "fn");
    let name = from_keyword.nth(1).expect("a test is a function");
    let registration = format!("::tassel_testing::register!({name}, {option});");
    function.extend(registration.parse::<TokenStream>().expect("the registration is valid Rust"));
    function
}
