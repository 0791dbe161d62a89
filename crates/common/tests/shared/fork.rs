//! The check for a forked process.

#[cfg(unix)]
#[test]
fn a_child_is_not_the_process_that_forked_it() {
    use tatu_common::fork::Process;
    use tatu_testkit::fork::holds_in_child;

    let parent = Process::current();
    assert!(!holds_in_child(|| parent.is_current()));
    assert!(holds_in_child(|| Process::current().is_current()));
    assert!(parent.is_current());
}
