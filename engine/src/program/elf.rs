//! Static Linux executables for Alpha.

use object::LittleEndian as LE;
use object::elf::{self, FileHeader64, ProgramHeader64};
use object::read::elf::{FileHeader, ProgramHeader, SectionHeader};

use super::{Launch, Layout, LoadError, Program, Symbols, Target, damaged, refused, stack};
use crate::guest::{Cpu, Process};
use crate::isa::alpha::{FPCR, LINUX_FPCR};
use crate::system::register::ALPHA_SP;
use crate::system::{Console, Linux, TICKS_PER_SECOND, USER_ID};

const TARGET: Target = Target::AlphaLinux;
/// As under Linux, the stack lies below the usual address of the text. Mappings lie below that.
const STACK_BASE: u64 = 0x1_2000_0000;
const STACK_DEPTH: u64 = 256 << 20;
const LOWEST_MAPPING: u64 = 0x1000_0000;
const ARGUMENT_ROOM: u64 = 2 << 20;
/// What Linux would draw at random, for the C library's stack guard.
const SEED: &[u8; 16] = b"the same always!";

pub fn header(file: &[u8]) -> object::Result<&FileHeader64<LE>> {
    FileHeader64::parse(file)
}

pub fn load(file: Vec<u8>, launch: &Launch, console: Console) -> Result<Program, LoadError> {
    let header = alpha_header(&file)?;
    let all = header.program_headers(LE, &*file).map_err(|why| damaged(why.to_string()))?;
    if header.e_type(LE) != elf::ET_EXEC || all.iter().any(|h| h.p_type(LE) == elf::PT_INTERP) {
        return Err(refused("is not a static executable; link it with -static -no-pie"));
    }
    if let Ok(sections) = header.sections(LE, &*file)
        && let Some((_, section)) = sections.section_by_name(LE, b".hsext")
    {
        launch.require_extensions(section.data(LE, &*file).unwrap_or_default())?;
    }
    let segments: Vec<_> =
        all.iter().filter(|segment| segment.p_type(LE) == elf::PT_LOAD).collect();
    let mut layout = layout(&segments, header.e_entry(LE))?;

    let (isa, mut cpu) = launch.processor(TARGET, &layout)?;
    let (mut headers_address, mut copied) = (0, 0);
    for segment in segments {
        let contents = segment.data(LE, &*file).map_err(|()| damaged("a segment is cut short"))?;
        copied += contents.len();
        if copied > 2 * file.len() {
            return Err(damaged("its segments overlap"));
        }
        cpu.memory.write_bytes(segment.p_vaddr(LE), contents)?;
        let offset = header.e_phoff(LE).wrapping_sub(segment.p_offset(LE));
        if offset < contents.len() as u64 {
            headers_address = segment.p_vaddr(LE).wrapping_add(offset);
        }
    }
    layout.stack_pointer = build_stack(&mut cpu, launch, &layout, headers_address, all.len())?;
    cpu.regs[ALPHA_SP] = layout.stack_pointer;
    cpu.regs[FPCR] = LINUX_FPCR;
    cpu.fixes_alignment = true;

    let arena = LOWEST_MAPPING..STACK_BASE - STACK_DEPTH;
    let system = Linux::new(launch.kernel(console, 0)?, layout.initial_break(TARGET), arena);
    let process = Process::new(isa, cpu, Box::new(system), layout.entry);
    let symbols = Symbols::new(TARGET, file, layout.text_base + layout.text_size);
    Ok(Program { process, target: TARGET, layout, symbols })
}

fn alpha_header(file: &[u8]) -> Result<&FileHeader64<LE>, LoadError> {
    match (file.get(5), file.get(18..20)) {
        (Some(&elf::ELFDATA2MSB), _) => Err(LoadError::BigEndian),
        (_, Some(machine)) if machine != elf::EM_ALPHA.to_le_bytes() => Err(refused(
            "is an ELF file for another processor than Alpha; build it with `hashscalar cc`",
        )),
        _ => header(file).map_err(|why| damaged(why.to_string())),
    }
}

fn layout(segments: &[&ProgramHeader64<LE>], entry: u64) -> Result<Layout, LoadError> {
    let span = |flag| {
        let chosen = || segments.iter().filter(move |segment| segment.p_flags(LE) & flag != 0);
        let start = chosen().map(|segment| segment.p_vaddr(LE)).min()?;
        let end = chosen().map(|s| s.p_vaddr(LE).saturating_add(s.p_memsz(LE))).max()?;
        Some(start..end)
    };
    let text = span(elf::PF_X).ok_or(damaged("it has no code"))?;
    let all = span(!0).unwrap_or(text.clone());
    if all.start < STACK_BASE {
        return Err(refused(format!(
            "is linked at {:#x}; link it at {STACK_BASE:#x} or above",
            all.start
        )));
    }
    let data_base = span(elf::PF_W).map_or(all.end, |data| data.start);
    Ok(Layout {
        text_base: text.start,
        text_size: text.end - text.start,
        data_base,
        data_size: all.end - data_base,
        stack_base: STACK_BASE,
        stack_size: STACK_DEPTH,
        entry,
        stack_pointer: STACK_BASE,
    })
}

/// Returns the stack pointer.
fn build_stack(
    cpu: &mut Cpu,
    launch: &Launch,
    layout: &Layout,
    headers_address: u64,
    header_count: usize,
) -> Result<u64, LoadError> {
    let seed_address = STACK_BASE - SEED.len() as u64;
    let auxiliary = [
        [3, headers_address],                         // AT_PHDR
        [4, size_of::<ProgramHeader64<LE>>() as u64], // AT_PHENT
        [5, header_count as u64],                     // AT_PHNUM
        [6, TARGET.page_size()],                      // AT_PAGESZ
        [9, layout.entry],                            // AT_ENTRY
        [11, USER_ID],                                // AT_UID
        [12, USER_ID],                                // AT_EUID
        [13, USER_ID],                                // AT_GID
        [14, USER_ID],                                // AT_EGID
        [17, TICKS_PER_SECOND],                       // AT_CLKTCK
        [23, 0],                                      // AT_SECURE
        [25, seed_address],                           // AT_RANDOM
        [0, 0],
    ];
    let image = |address| stack::image(launch, address, 8, auxiliary.as_flattened());
    let trial = image(0);
    stack::check_fits(&trial, ARGUMENT_ROOM)?;
    let stack_pointer = (seed_address - trial.len() as u64) & !15;
    cpu.memory.write_bytes(stack_pointer, &image(stack_pointer))?;
    cpu.memory.write_bytes(seed_address, SEED)?;
    Ok(stack_pointer)
}
