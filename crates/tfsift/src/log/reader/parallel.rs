//! The pass on several cores. Blocks are framed and assembled in order, and extracted side by side.

use super::batch::Batch;
use super::{Extent, Progress, Reader, keep_head};
use crate::log::pass::Pass;
use crate::read::input::{Input, Unpacked};
use crate::read::refusal::Refusal;
use crate::threads;

#[derive(Default)]
struct Job {
    batch: Batch,
    extent: Extent,
    entries: u64,
}

impl Reader {
    pub(super) fn read_text(
        &mut self,
        input: &Input,
        on_progress: &mut dyn FnMut(Progress),
    ) -> Result<Unpacked, Refusal> {
        let Self { framing, head, pass: Pass { numbering, assembler, .. }, .. } = self;
        input.fetch_blocks(!self.forgets_text, |fetch| {
            threads::in_stages(
                |job: &mut Job| fetch(&mut job.batch.block),
                |job| {
                    keep_head(head, &job.batch.block.text);
                    job.batch.frame(framing, numbering);
                    (job.extent, job.entries) = (Extent::of(framing.size(), head), numbering.log_entries);
                },
                |job| job.batch.extract(),
                |job| {
                    job.batch.assemble(assembler);
                    job.extent.check(assembler)
                },
                |job| on_progress(Progress { bytes: job.batch.block.position, entries: job.entries }),
            )
        })
    }
}
