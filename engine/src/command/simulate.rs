//! One run: load the program, echo the settings, simulate, and print the statistics.

use std::fmt::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::{Instant, SystemTime};

use super::observers::Observers;
use super::{Fatal, Invocation, Results, Streams};
use crate::core::statistics::Counter;
use crate::guest::Ending;
use crate::log::Log;
use crate::options::{Opt, OptionError, Options};
use crate::program::{self, Launch, Program};
use crate::report::{Circumstances, Table};
use crate::run::{self, Settings, Tier};

const TIERS: [(&str, Tier); 3] =
    [("plain", Tier::Plain), ("replay", Tier::Replay), ("native", Tier::Native)];

pub fn simulate(
    invocation: &Invocation,
    streams: &Streams,
    results: &mut Results,
) -> Result<(), Fatal> {
    let (options, started) = (invocation.options, Instant::now());
    let (machine, settings) = (options.machine()?, settings(options)?);
    let path = Path::new(&invocation.program[0]);
    let Program { process, target, layout, symbols } =
        program::load(path, &launch(invocation, &streams.log)?, streams.console()?)
            .map_err(|why| Fatal(format!("{} {why}", path.display())))?;
    results.isa = Some(target.isa_name());
    let mut text = heading(invocation);
    if options.flag(Opt::Quit) {
        return streams.say(&text);
    }
    let mut circumstances = Circumstances {
        target,
        layout,
        predictor: options.text(Opt::Predictor).unwrap_or_default().to_ascii_lowercase(),
        elapsed_seconds: 1,
        memory_bytes: 0,
    };
    let mut observers = Observers::new(options, &machine, &circumstances, &symbols, streams)?;
    if settings.skip > 0 {
        _ = writeln!(text, "sim: ** fast forwarding {} insts **", settings.skip);
    }
    text += "sim: ** starting performance simulation **\n";
    streams.say(&text)?;
    warn_of_mistakes(invocation, &streams.log);
    lower_priority(options, &streams.log);

    let outcome = run::simulate(&machine, process, &settings, &mut observers.all());

    let is_untimed = outcome.statistics.pipeline[Counter::Cycles] == 0;
    if settings.skip > 0 && is_untimed && matches!(outcome.ending, Ending::Exit(_)) {
        let skip = settings.skip;
        streams.log.warn(format!("the program ended within -fastfwd {skip}, so nothing was timed"));
    }
    circumstances.elapsed_seconds = started.elapsed().as_secs().max(1);
    circumstances.memory_bytes = outcome.memory_bytes;
    let findings = observers.finish(&outcome.statistics, &symbols);
    results.end(&outcome.ending);
    results.statistics = Table::new(&outcome.statistics, &circumstances);
    results.tiers = Some(outcome.tiers);
    results.explain = findings.explanation;
    if let Some(error) = &results.error {
        streams.report_fatal(error);
    }
    text.clear();
    results.statistics.print(&findings.profiles, &mut text);
    streams.say(&text)?;
    findings.lost_trace.map_or(Ok(()), |error| Err(error.into()))
}

fn settings(options: &Options) -> Result<Settings, OptionError> {
    Ok(Settings {
        skip: options.count(Opt::FastForward),
        limit: options.limit(Opt::MaxInstructions),
        tier: options.choice(Opt::Tier, &TIERS)?,
        memo_cap: options.count(Opt::MemoCap).try_into().unwrap_or(usize::MAX),
        ..Settings::default()
    })
}

fn launch(invocation: &Invocation, log: &Log) -> Result<Launch, OptionError> {
    let options = invocation.options;
    let variables = options.words(Opt::Environment);
    if let Some(variable) = variables.iter().find(|variable| !variable.contains('=')) {
        return Err(OptionError::new(
            Opt::Environment,
            format!("`{variable}` has no value; write NAME=VALUE"),
        ));
    }
    let is_file =
        |option| options.text(option).is_some_and(|name| !matches!(name, "stdout" | "stderr"));
    Ok(Launch {
        arguments: invocation.program.iter().map(|word| word.as_bytes().into()).collect(),
        environment: variables.iter().map(|variable| variable.as_bytes().into()).collect(),
        extensions: options.extensions()?,
        checkpoint: options.text(Opt::Checkpoint).map(Into::into),
        sandbox: options.flag(Opt::Sandbox).then(|| ".".into()),
        memory_limit: options.limit(Opt::MaxMemory).unwrap_or(u64::MAX),
        output_limit: options.limit(Opt::MaxOutput).unwrap_or(u64::MAX),
        simulator_files: usize::from(options.text(Opt::RedirectProgram).is_some())
            + usize::from(is_file(Opt::Pipetrace)),
        log: log.clone(),
    })
}

fn heading(invocation: &Invocation) -> String {
    let mut text = String::with_capacity(16 << 10);
    let date = httpdate::HttpDate::from(SystemTime::now());
    _ = writeln!(text, "sim: command line: {} \n", invocation.words.join(" "));
    _ = writeln!(text, "sim: simulation started @ {date}, options follow:\n");
    invocation.options.echo(&mut text);
    text + "\n"
}

fn warn_of_mistakes(invocation: &Invocation, log: &Log) {
    for ambiguity in invocation.options.ambiguities() {
        log.warn(ambiguity.to_string());
    }
    // Names of one letter are as likely to be the program's own.
    let arguments = invocation.program[1..].iter().filter_map(|word| word.to_str());
    for name in arguments.filter(|word| word.len() > 2 && Opt::named(word).is_some()) {
        log.warn(format!(
            "{name} follows the program, which gets it as an argument; options go first"
        ));
    }
}

fn lower_priority(options: &Options, log: &Log) {
    use rustix::process::{getpriority_process, setpriority_process};
    let wanted = options.int(Opt::Nice).min(19) as i32;
    if wanted > 0
        && getpriority_process(None).is_ok_and(|current| current < wanted)
        && let Err(why) = setpriority_process(None, wanted)
    {
        log.warn(format!("-nice {wanted} had no effect: {why}"));
    }
}
