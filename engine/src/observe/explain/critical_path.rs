//! Finds the chain of waits that decided how long a run took.
//!
//! Each fetch, dispatch, issue and commit on the correct path inherits the path of whatever it
//! waited for last, and adds its own wait. The path of the final commit is the critical one, so
//! a miss or a stall counts only as far as nothing else was hiding it.

use std::collections::VecDeque;

use super::stack::{Cause, Path, Stacks};
use crate::core::machine::Machine;
use crate::core::observer::{Event, Observer, View};
use crate::core::pipeline::Operation;
use crate::core::ring::Ring;
use crate::isa::{Kind, Timing, Unit};
use crate::observe::latencies::Latencies;

/// An instruction that is in the window, or was when one that is still there entered it.
#[derive(Clone, Default)]
struct Flight {
    on_correct_path: bool,
    /// To its dispatch, and once its first operation has issued, to the completion of that.
    first: Path,
    /// To its last operation's completion.
    done: Path,
    /// The part of its passage that a consumer waits for.
    latency: u64,
    /// Window positions of the instructions that write its inputs.
    producers: [Option<u32>; 3],
    /// The head of the window when it was dispatched.
    oldest_companion: u32,
    is_store: bool,
    address: u64,
}

/// How the previous cycle ended.
#[derive(Clone, Copy, Default)]
struct Pressure {
    issues: u32,
    commits: u32,
    ifq_full: bool,
    window_full: Option<Cause>,
}

pub struct CriticalPath {
    /// The narrowest of the machine's widths.
    width: u64,
    committed: u64,
    /// To the latest event in each of the stages that work in order.
    fetch: Path,
    dispatch: Path,
    commit: Path,
    fetch_stall: Option<Cause>,
    ifq: VecDeque<Path>,
    flights: Ring<Flight>,
    /// The window position of each register's latest writer, until that commits.
    writers: [Option<u32>; 256],
    this_cycle: Pressure,
    last_cycle: Pressure,
}

impl CriticalPath {
    pub fn new(machine: &Machine) -> Self {
        let dispatch_width = machine.decode_width.saturating_mul(machine.fetch_speed);
        Self {
            width: dispatch_width.min(machine.issue_width).min(machine.commit_width).into(),
            committed: 0,
            fetch: Path::default(),
            dispatch: Path::default(),
            commit: Path::default(),
            fetch_stall: None,
            ifq: VecDeque::new(),
            flights: Ring::new(2 * machine.ruu_size),
            writers: [None; 256],
            this_cycle: Pressure::default(),
            last_cycle: Pressure::default(),
        }
    }

    pub fn finish(self, cycles: u64) -> Stacks {
        let path = self.commit.or_later(self.dispatch).or_later(self.fetch);
        Stacks::new(path.until(cycles, Cause::Flow), self.committed / self.width)
    }

    fn attempt_fetch(&mut self, now: u64) {
        self.fetch = match self.fetch_stall.take() {
            None if self.last_cycle.ifq_full && self.dispatch.time == now => self.dispatch,
            stall => self.fetch.until(now, stall.unwrap_or(Cause::Flow)),
        };
    }

    fn redirect_fetch(&mut self, from: Path, stall: Option<Cause>) {
        self.ifq.clear();
        (self.fetch, self.fetch_stall) = (from, stall);
    }

    fn path_to_dispatch(&self, fetched: Path, kind: Kind, view: &View) -> Path {
        let now = view.pipeline.now();
        if self.dispatch.time == now {
            return self.dispatch;
        }
        let room_for_trap = (kind == Kind::Trap).then_some(Cause::Dependence);
        if let Some(cause) = self.last_cycle.window_full.or(room_for_trap)
            && self.commit.time == now
        {
            return self.commit.blame_all(cause);
        }
        if view.pipeline.machine.in_order && fetched.time + 1 < now {
            if self.dispatch.time + 1 == now {
                // The interlock ended the last group, or else the width did, which `base` takes back.
                return self.dispatch.until(now, Cause::Dependence);
            }
            // It has waited until the instruction before it had all its inputs.
            let previous =
                view.pipeline.window.tail.wrapping_sub(1 + u32::from(kind != Kind::Dropped));
            let flight = &self.flights[previous];
            let address = Some(flight.first).filter(|path| path.time <= now).unwrap_or_default();
            let inputs = self.after_inputs(address, &flight.producers);
            return inputs.blame_all(Cause::Dependence).until(now, Cause::Dependence);
        }
        fetched.or_later(self.dispatch).until(now, Cause::Flow)
    }

    fn enter_window(&mut self, timing: Timing, on_correct_path: bool, view: &View) {
        let window = &view.pipeline.window;
        let position = window.tail.wrapping_sub(1);
        self.flights[position] = Flight {
            on_correct_path,
            first: self.dispatch,
            done: Path::default(),
            latency: 0,
            producers: timing.reads.map(|input| self.writers[usize::from(input)]),
            oldest_companion: window.head,
            is_store: timing.kind == Kind::Store,
            address: view.hardware.process.cpu.last_address,
        };
        if on_correct_path {
            for output in timing.writes {
                self.writers[usize::from(output)] = Some(position);
            }
        }
    }

    fn after_inputs(&self, otherwise: Path, producers: &[Option<u32>]) -> Path {
        let results = producers.iter().flatten().map(|&position| &self.flights[position]);
        match results.max_by_key(|producer| producer.done.time) {
            Some(last) if last.done.time > otherwise.time => {
                last.done.blame(last.latency, Cause::Dependence)
            }
            _ => otherwise,
        }
    }

    /// A load waits for the address of every older store, and for the data of one that matches.
    fn after_older_stores(&self, load: u32, now: u64) -> Path {
        let flight = &self.flights[load];
        let older = load.wrapping_sub(flight.oldest_companion);
        let stores = (1..=older).map(|back| &self.flights[load.wrapping_sub(back)]);
        let (mut path, mut has_matched) = (flight.first, false);
        for store in stores.filter(|other| other.is_store) {
            if path.time == now {
                break;
            }
            path = path.or_later(store.first.blame(1, Cause::Dependence));
            if store.address == flight.address && !std::mem::replace(&mut has_matched, true) {
                path = self.after_inputs(path, &store.producers[..1]);
            }
        }
        path
    }

    /// Why a ready operation that needs a unit of this pool did not issue in the last cycle.
    fn contention(&self, pool: Cause, view: &View) -> Cause {
        let had_slots = self.last_cycle.issues < view.pipeline.machine.issue_width;
        if had_slots { pool } else { Cause::IssueWidth }
    }

    fn issue(&mut self, operation: Operation, latency: u64, view: &View) {
        let (position, now) = (operation.position(), view.pipeline.now());
        let (flight, timing) = (&self.flights[position], view.pipeline.window[position].timing);
        let mut own_latency = latency;
        let done = if operation.is_access() {
            let Latencies { cache, hit, .. } = Latencies::of_data(view);
            own_latency = cache.clamp(1, hit);
            self.after_older_stores(position, now)
                .until(now, self.contention(Cause::MemoryPort, view))
                .until(now + own_latency, Cause::Passage)
                .until(now + cache, Cause::DataMiss)
                .until(now + latency, Cause::TlbMiss)
        } else {
            let dispatched = flight.first.until(now.min(flight.first.time + 1), Cause::Passage);
            // The value that a store writes is not needed for its address.
            self.after_inputs(dispatched, &flight.producers[usize::from(flight.is_store)..])
                .until(now, self.contention(pool(timing.unit), view))
                .until(now + latency, Cause::Passage)
        };
        let flight = &mut self.flights[position];
        (flight.done, flight.latency) = (done, flight.latency + own_latency);
        if !operation.is_access() {
            flight.first = done;
        }
    }

    fn issue_store(&mut self, position: u32, now: u64) {
        let flight = &self.flights[position];
        let ready = self.after_inputs(flight.first, &flight.producers[..1]);
        self.flights[position].done = ready.until(now, Cause::IssueWidth);
    }

    fn retire(&mut self, view: &View) {
        let (position, now) = (view.pipeline.window.head, view.pipeline.now());
        let flight = &self.flights[position];
        let lacked_port =
            flight.is_store && self.last_cycle.commits < view.pipeline.machine.commit_width;
        if self.commit.time < now {
            self.commit = match flight.done.time + 1 {
                earliest if earliest == now => flight.done.until(now, Cause::Passage),
                _ if lacked_port => self.commit.or_later(flight.done).until(now, Cause::MemoryPort),
                _ => self.commit.until(now, Cause::Flow),
            };
        }
        for output in view.pipeline.window[position].timing.writes {
            self.writers[usize::from(output)].take_if(|writer| *writer == position);
        }
        self.committed += 1;
        self.this_cycle.commits += 1;
    }

    fn end_cycle(&mut self, view: &View) {
        let (pipeline, machine) = (view.pipeline, &view.pipeline.machine);
        let full_queues = [
            (pipeline.window.len() == machine.ruu_size).then_some(Cause::Ruu),
            (pipeline.lsq_len == machine.lsq_size).then_some(Cause::Lsq),
        ];
        self.last_cycle = Pressure {
            ifq_full: pipeline.ifq.len() == machine.ifq_size,
            window_full: full_queues[0].or(full_queues[1]),
            ..std::mem::take(&mut self.this_cycle)
        };
    }
}

impl Observer for CriticalPath {
    fn observe(&mut self, event: Event, view: &View) {
        let (now, on_correct_path) = (view.pipeline.now(), view.pipeline.mispredicted.is_none());
        match event {
            Event::Fetched { .. } => {
                self.attempt_fetch(now);
                self.ifq.push_back(self.fetch);
            }
            Event::FetchStalled { .. } => {
                self.attempt_fetch(now);
                let Latencies { cache, tlb, .. } = Latencies::of_fetch(view);
                self.fetch_stall =
                    Some(if tlb > cache { Cause::TlbMiss } else { Cause::InstructionMiss });
            }
            Event::Dispatched { inst, .. } => {
                let fetched = self.ifq.pop_front().unwrap_or_default();
                let timing = view.hardware.process.code[inst].timing;
                if on_correct_path {
                    self.dispatch = self.path_to_dispatch(fetched, timing.kind, view);
                }
                if timing.kind != Kind::Dropped {
                    self.enter_window(timing, on_correct_path, view);
                }
            }
            Event::Redirected { misfetch } => {
                let stall = if misfetch { Some(Cause::Misprediction) } else { self.fetch_stall };
                self.redirect_fetch(self.dispatch, stall);
            }
            Event::Issued { operation, latency } => {
                self.this_cycle.issues += 1;
                if self.flights[operation.position()].on_correct_path {
                    self.issue(operation, latency, view);
                }
            }
            Event::Completed { operation, .. } => {
                let flight = &self.flights[operation.position()];
                if flight.is_store && operation.is_access() {
                    self.this_cycle.issues += 1;
                    self.issue_store(operation.position(), now);
                }
            }
            Event::Recovering { position } => {
                let resolved = self.flights[position].done.blame_all(Cause::Misprediction);
                self.redirect_fetch(resolved, Some(Cause::Misprediction));
            }
            Event::Committed => self.retire(view),
            Event::CycleEnd => self.end_cycle(view),
            Event::CycleStart => {}
        }
    }
}

fn pool(unit: Unit) -> Cause {
    match unit {
        Unit::NONE => Cause::IssueWidth,
        Unit::ALU => Cause::IntAlu,
        Unit::MULTIPLY | Unit::DIVIDE => Cause::IntMultiplier,
        Unit::FP_ADD => Cause::FpAlu,
        Unit::FP_MULTIPLY | Unit::FP_DIVIDE | Unit::FP_SQRT => Cause::FpMultiplier,
        _ => Cause::ExtensionUnit,
    }
}
