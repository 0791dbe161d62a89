//! `tatu completions`.

use crate::sandbox::Sandbox;

#[test]
fn every_shell_gets_the_commands_and_options() {
    let sandbox = Sandbox::without_key();
    for shell in ["bash", "elvish", "fish", "PowerShell", "zsh"] {
        let script = sandbox.run(0, &format!("completions {shell}")).stdout;
        let script = String::from_utf8(script).unwrap();
        for word in ["derive", "advance", "seed-file", "backend"] {
            assert!(script.contains(word), "{shell} lacks {word}");
        }
    }
    sandbox.refuses("completions csh", "zsh");
}

#[cfg(target_os = "linux")]
#[test]
fn bash_completes_commands_options_and_values() {
    let sandbox = Sandbox::without_key();
    sandbox.write("script", sandbox.run(0, "completions bash").stdout);
    let press_tab = r#"source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _tatu tatu "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo -n "${COMPREPLY[*]}""#;
    for (typed, offered) in
        [("tatu de", "derive"), ("tatu sign --ha", "--hash"), ("tatu sign --hash sha38", "sha384")]
    {
        let mut bash = std::process::Command::new("bash");
        bash.args(["-c", press_tab]).arg(sandbox.path("script")).args(typed.split(' '));
        assert_eq!(String::from_utf8(bash.output().unwrap().stdout).unwrap(), offered);
    }
}
