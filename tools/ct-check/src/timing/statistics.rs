//! Welch's t-test on cropped samples, after Reparaz, Balasch and Verbauwhede ("dudect").

/// Interrupts give times a long tail that drowns small differences, while a rare slow path lies in
/// just that tail. So each of these shares of the fastest samples gets a test.
const CROPS: [f64; 5] = [0.5, 0.75, 0.9, 0.99, 1.0];

pub(crate) struct Sample {
    pub(crate) ns: f64,
    pub(crate) is_fixed: bool,
}

pub(crate) struct Comparison {
    pub(crate) median: f64,
    /// The largest size of `t` at any crop.
    pub(crate) t: f64,
    /// The fixed class's mean less the random one's, among the fastest nine tenths.
    pub(crate) difference: f64,
    /// That of `difference`.
    pub(crate) standard_error: f64,
}

pub(crate) fn compare(mut samples: Vec<Sample>) -> Comparison {
    samples.sort_by(|a, b| a.ns.total_cmp(&b.ns));
    let quantile = |share: f64| samples[(share * (samples.len() - 1) as f64) as usize].ns;
    // A clock ticks, so the cut is at a time and never among equal samples.
    let fastest = |share| &samples[..samples.partition_point(|one| one.ns <= quantile(share))];
    let sizes = CROPS.map(|share| {
        let (difference, standard_error) = welch(fastest(share));
        (difference / standard_error).abs()
    });
    let (difference, standard_error) = welch(fastest(0.9));
    Comparison {
        median: quantile(0.5),
        // This passes over the NaN of a crop that holds one class only, or one time only.
        t: sizes.into_iter().fold(0.0, f64::max),
        difference,
        standard_error,
    }
}

/// The difference of the classes' means, and its standard error.
fn welch(samples: &[Sample]) -> (f64, f64) {
    let [fixed, random] = [true, false].map(|class| {
        let times = || samples.iter().filter(|one| one.is_fixed == class).map(|one| one.ns);
        let count = times().count() as f64;
        let mean = times().sum::<f64>() / count;
        (mean, times().map(|ns| (ns - mean).powi(2)).sum::<f64>() / (count - 1.0) / count)
    });
    (fixed.0 - random.0, (fixed.1 + random.1).sqrt())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn samples(fixed: &[f64], random: &[f64]) -> Vec<Sample> {
        let class = |times: &[f64], is_fixed| {
            Vec::from_iter(times.iter().map(|&ns| Sample { ns, is_fixed }))
        };
        class(fixed, true).into_iter().chain(class(random, false)).collect()
    }

    #[test]
    fn unequal_variances_are_kept_apart() {
        // The variances are 2 and 9, so those of the means are 1 and 3.
        assert_eq!(welch(&samples(&[1.0, 3.0], &[5.0, 8.0, 11.0])), (-6.0, 2.0));
    }

    #[test]
    fn cropping_finds_a_shift_under_a_long_tail() {
        let noise = |i: u32| if i.is_multiple_of(50) { 1e6 } else { f64::from(i % 7) };
        let times = |shift: f64| Vec::from_iter((0..2000).map(|i| noise(i) + shift));
        let (difference, standard_error) = welch(&samples(&times(1.0), &times(0.0)));
        assert!(difference / standard_error < 0.1);
        assert!(compare(samples(&times(1.0), &times(0.0))).t > 4.5);
        assert!(compare(samples(&times(0.0), &times(0.0))).t < 0.1);
    }
}
