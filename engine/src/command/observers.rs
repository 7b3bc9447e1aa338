//! The options that watch a run: `-v`, `-ptrace`, `-konata`, `-pcstat` and `-explain`.

use std::fs::File;
use std::io::{self, BufWriter, LineWriter, Write};

use super::Streams;
use crate::core::machine::Machine;
use crate::core::observer::Observer;
use crate::core::statistics::Statistics;
use crate::log::Sink;
use crate::observe::explain::{Explainer, Explanation};
use crate::observe::{Format, Konata, Pipetrace, Profile, Range, Trace, Verbose};
use crate::options::{Opt, OptionError, Options};
use crate::program::Symbols;
use crate::report::Circumstances;

pub struct Observers {
    traces: Vec<(Opt, Trace)>,
    profiles: Vec<Profile>,
    explainer: Option<Explainer>,
}

/// What the observers have to add to the results.
pub struct Findings {
    pub profiles: String,
    pub explanation: Option<Explanation>,
    pub lost_trace: Option<OptionError>,
}

impl Observers {
    pub fn new(
        options: &Options,
        machine: &Machine,
        circumstances: &Circumstances,
        symbols: &Symbols,
        streams: &Streams,
    ) -> Result<Self, OptionError> {
        let explains = options.flag(Opt::Explain);
        if explains && options.text(Opt::Json).is_none() {
            let message = "the explanation is part of the JSON; add -json FILE";
            return Err(OptionError::new(Opt::Explain, message));
        }
        let profile = |name: &String| {
            Profile::new(name, machine, circumstances).ok_or_else(|| {
                let message = format!(
                    "`{name}` is not a counter of this machine; name one such as sim_cycle or \
                     dl1.misses, not a formula"
                );
                OptionError::new(Opt::Profile, message)
            })
        };
        let profiles = options.words(Opt::Profile).iter().map(profile).collect::<Result<_, _>>()?;

        let mut traces = Vec::new();
        let formats: [(Opt, Box<dyn Format>); 2] = [
            (Opt::Pipetrace, Box::<Pipetrace>::default()),
            (Opt::Konata, Box::<Konata>::default()),
        ];
        for (option, format) in formats.into_iter().filter(|it| options.text(it.0).is_some()) {
            let trace = open_trace(format, options.words(option), symbols, streams);
            traces.push((option, trace.map_err(|message| OptionError::new(option, message))?));
        }
        if options.flag(Opt::Verbose) {
            let (format, out) = (Box::<Verbose>::default(), simulator_output(streams));
            traces.push((Opt::Verbose, Trace::new(format, out, Range::EVERYTHING)));
        }
        Ok(Self { traces, profiles, explainer: explains.then(|| Explainer::new(machine)) })
    }

    pub fn all(&mut self) -> Vec<&mut dyn Observer> {
        let traces = self.traces.iter_mut().map(|(_, it)| it as &mut dyn Observer);
        let profiles = self.profiles.iter_mut().map(|it| it as &mut dyn Observer);
        let explainer = self.explainer.iter_mut().map(|it| it as &mut dyn Observer);
        traces.chain(profiles).chain(explainer).collect()
    }

    pub fn finish(self, statistics: &Statistics, symbols: &Symbols) -> Findings {
        let mut lost_trace = None;
        for (option, trace) in self.traces {
            if let Err(why) = trace.finish() {
                lost_trace =
                    Some(OptionError::new(option, format!("cannot write the trace: {why}")));
            }
        }
        Findings {
            profiles: self.profiles.iter().map(Profile::to_string).collect(),
            explanation: self.explainer.map(|it| it.finish(statistics, &symbols.read())),
            lost_trace,
        }
    }
}

fn open_trace(
    format: Box<dyn Format>,
    words: &[String],
    symbols: &Symbols,
    streams: &Streams,
) -> Result<Trace, String> {
    let [destination, range] = words else {
        return Err("takes a file and a range, such as `trace.txt 1000:+200`".into());
    };
    let address_of =
        |name: &str| symbols.read().iter().find(|it| it.name == name).map(|it| it.address);
    let range = Range::parse(range, address_of)?;
    let out: Box<dyn Write> = match destination.as_str() {
        "stdout" => Box::new(io::stdout()),
        "stderr" => simulator_output(streams),
        path => match File::create(path) {
            Ok(file) => Box::new(BufWriter::new(file)),
            Err(why) => return Err(format!("cannot write {path}: {why}")),
        },
    };
    Ok(Trace::new(format, out, range))
}

/// Warnings and the program may be writing there too, so it takes whole lines as they come.
fn simulator_output(streams: &Streams) -> Box<dyn Write> {
    Box::new(LineWriter::new(Shared(streams.simulator.clone())))
}

struct Shared(Sink);

impl Write for Shared {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.send(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
