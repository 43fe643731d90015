//! Times several ways to do one job. They take turns within each of criterion's samples, so that all
//! of them meet the same noise.

use std::fs::OpenOptions;
use std::hint::black_box;
use std::io::Write;
use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode};

const SAMPLES: usize = 200;

/// One way to do a job.
pub struct Side<'a> {
    name: &'static str,
    repeat: Box<dyn FnMut(u64) + 'a>,
    nanoseconds: Vec<f64>,
}

impl<'a> Side<'a> {
    /// The time includes dropping what `job` gives.
    pub fn new<T>(name: &'static str, mut job: impl FnMut() -> T + 'a) -> Self {
        Self::repeating(name, move |times| (0..times).for_each(|_| drop(black_box(job()))))
    }

    /// `repeat` is told how often to do the job.
    pub fn repeating(name: &'static str, repeat: impl FnMut(u64) + 'a) -> Self {
        Self { name, repeat: Box::new(repeat), nanoseconds: Vec::new() }
    }

    #[expect(clippy::cast_precision_loss)]
    fn sample(&mut self, times: u64) -> Duration {
        let started = Instant::now();
        (self.repeat)(times);
        let elapsed = started.elapsed();
        self.nanoseconds.push(elapsed.as_secs_f64() * 1e9 / times as f64);
        elapsed
    }

    /// Leaves out the warm-up. There is none if criterion skipped the race, or only tested it.
    fn median(&mut self) -> Option<f64> {
        let samples = self.nanoseconds.last_chunk_mut::<SAMPLES>()?;
        samples.sort_by(f64::total_cmp);
        Some(samples[SAMPLES / 2])
    }
}

pub struct Races(Criterion);

impl Races {
    /// Each race takes about this long, unless the command line says otherwise.
    pub fn lasting(time: Duration) -> Self {
        let criterion = Criterion::default().sample_size(SAMPLES).nresamples(2_000);
        Self(criterion.warm_up_time(time / 8).measurement_time(time).configure_from_args())
    }

    /// The first side is ours. Criterion reports on that one, and a row compares it with each other.
    pub fn run<'a>(&mut self, name: &str, sides: impl IntoIterator<Item = Side<'a>>) {
        let mut sides: Vec<_> = sides.into_iter().collect();
        let (count, mut first) = (sides.len(), 0);
        self.0.benchmark_group(name).sampling_mode(SamplingMode::Flat).bench_function("ours", |bencher| {
            bencher.iter_custom(|times| {
                let mut elapsed = vec![Duration::ZERO; count];
                first += 1;
                for at in (first..first + count).map(|turn| turn % count) {
                    elapsed[at] = sides[at].sample(times);
                }
                elapsed[0]
            });
        });

        let medians: Option<Vec<_>> =
            sides.iter_mut().map(|side| Some((side.median()?, side.name))).collect();
        if let Some([(ours, _), peers @ ..]) = medians.as_deref() {
            let mut peers = peers.to_vec();
            peers.sort_by(|a, b| a.0.total_cmp(&b.0));
            for (time, peer) in peers {
                record(&format!("{name}\t{ours:.0}\t{time:.0}\t{:.2}\t{peer}", time / ours));
            }
        }
    }
}

/// Prints a row, and adds it to the file that `scripts/bench` makes its table from.
fn record(row: &str) {
    println!("{row}");
    if let Some(path) = std::env::var_os("ELICIT_BENCH_ROWS") {
        writeln!(OpenOptions::new().append(true).open(path).unwrap(), "{row}").unwrap();
    }
}
