//! Each mistake in using the macros gets one error, at the user's token, that says what to do.

#[test]
#[ignore = "the messages around ours change with the compiler"]
fn errors_point_at_the_users_code() {
    trybuild::TestCases::new().compile_fail("tests/mistakes/*.rs");
}
