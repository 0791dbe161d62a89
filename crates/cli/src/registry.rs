//! Looks things up in the list of families: an algorithm by its name, or the family that owns a key.

use crate::family::{Algorithm, Family, OwnFile};
use crate::key::Key;
use crate::options::{Flag, Machine};
use crate::report::{Failure, Result};

/// The families, and what their keys will run on.
#[derive(Clone, Copy)]
pub(crate) struct Registry {
    pub(crate) families: &'static [&'static dyn Family],
    pub(crate) machine: Machine,
}

impl Registry {
    pub(crate) fn algorithms(self) -> impl Iterator<Item = Algorithm> {
        self.families.iter().flat_map(|family| family.algorithms())
    }

    /// What `--alg` means by `name`.
    pub(crate) fn algorithm(self, name: &str) -> std::result::Result<Algorithm, String> {
        if let Some(algorithm) = self.families.iter().find_map(|family| family.algorithm(name)) {
            return Ok(algorithm);
        }
        let letters = |name: &str| {
            name.to_ascii_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "")
        };
        let typed = letters(name);
        let mut alike =
            self.algorithms().filter(|known| letters(&known.to_string()).ends_with(&typed));
        Err(match (alike.next(), alike.next()) {
            (Some(known), None) => format!("no such algorithm; did you mean {known}?"),
            _ => {
                let cause = self.families.iter().find_map(|family| family.explain_name(name));
                cause.unwrap_or("no such algorithm; `tatu algs` lists the names".into())
            }
        })
    }

    /// Refuses an option where it would have no effect.
    pub(crate) fn check_flag(self, flag: Flag, algorithm: &Algorithm) -> Result<()> {
        if algorithm.takes(flag) {
            return Ok(());
        }
        let profiles = self.families.iter().map(|family| family.profile());
        let names = profiles.filter(|it| it.flags.contains(&flag)).map(|it| it.name);
        let takers = names.collect::<Vec<_>>().join(" and ");
        Err(Failure::new(format_args!("{flag} is for {takers} keys, and not for {algorithm}"))
            .advise("Leave it out."))
    }

    pub(crate) fn owner(self, key: &Key) -> Option<&'static dyn Family> {
        self.families.iter().copied().find(|family| family.owns(key))
    }

    pub(crate) fn own_file(self, file: &[u8]) -> Option<OwnFile> {
        self.families.iter().find_map(|family| family.own_file(file))
    }

    /// The algorithms whose raw public keys have the form of `raw`, or else just its length.
    pub(crate) fn raw_algorithms(self, raw: &[u8]) -> Vec<Algorithm> {
        let fits =
            |it: &Algorithm| it.read_raw(raw, self.machine).is_ok_and(|key| key.algorithm() == *it);
        let (by_form, by_length): (Vec<_>, _) =
            self.algorithms().filter(fits).partition(|it| it.profile().raw_keys_have_a_form);
        if by_form.is_empty() { by_length } else { by_form }
    }
}
