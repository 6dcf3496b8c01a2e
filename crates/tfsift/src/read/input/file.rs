//! An opened file, and the way to its text.

use std::io::{self, BufReader, Read};
use std::sync::Arc;

use zip::ZipArchive;

use super::archive::{self, Member};
use super::blocks::{Block, BlockWriter, Unpacked};
use super::bomb::{Guarded, Meter, Metered};
use super::decode::decode;
use super::sniff::{self, Packing};
use super::source::{ByteSource, Cursor, ZipCursor};
use super::utf16;
use crate::read::entries::recognise;
use crate::read::layout::{Layout, SAMPLE_BYTES};
use crate::read::limits;
use crate::read::notice::FormNotice;
use crate::read::refusal::Refusal;
use crate::threads::{self, HandOver};

/// A file whose start has been looked at.
#[derive(Clone)]
pub struct Input {
    pub(crate) name: String,
    bytes: Arc<dyn ByteSource>,
    form: Form,
}

#[derive(Clone)]
enum Form {
    /// The file's bytes are the text.
    Plain(Option<FormNotice>),
    /// It must be unpacked, decoded or taken out of its layout.
    Encoded,
    Zip {
        archive: Arc<ZipArchive<ZipCursor>>,
        members: Arc<[Member]>,
        chosen: Option<usize>,
    },
}

impl Input {
    pub fn open(name: impl Into<String>, bytes: Arc<dyn ByteSource>) -> Result<Self, Refusal> {
        if bytes.size() > limits::FILE_BYTES {
            return Err(Refusal::TooLarge);
        }
        let mut sample = vec![0; bytes.size().min(SAMPLE_BYTES as u64) as usize];
        bytes.read_at(0, &mut sample)?;
        let form = match sniff::packing(&sample)? {
            Packing::Zip => {
                let archive =
                    ZipArchive::new(ZipCursor::new(Cursor::new(&bytes))).map_err(Refusal::bad_archive)?;
                Form::Zip {
                    members: archive::members(&archive)?.into(),
                    archive: Arc::new(archive),
                    chosen: None,
                }
            }
            Packing::None if !sniff::has_bare_returns(&sample) && !has_utf16(&sample, &*bytes)? => {
                match layout_of(&sample) {
                    Layout::Lines(notice) => Form::Plain(notice),
                    _ => Form::Encoded,
                }
            }
            _ => Form::Encoded,
        };
        Ok(Self { name: name.into(), bytes, form })
    }

    /// For bytes that are already known to be plain.
    pub(crate) fn plain(name: &str, bytes: Arc<dyn ByteSource>) -> Self {
        Self { name: name.into(), bytes, form: Form::Plain(None) }
    }

    /// Plain text can be pushed to the `Reader` in chunks. Anything else must go to `Reader::read`.
    pub fn is_plain(&self) -> bool {
        matches!(self.form, Form::Plain(_))
    }

    /// The files in a zip archive. All that hold Terraform output are read, unless one is chosen.
    pub fn members(&self) -> &[Member] {
        match &self.form {
            Form::Zip { members, .. } => members,
            _ => &[],
        }
    }

    pub fn choose(&mut self, member: &str) -> Result<(), Refusal> {
        let Form::Zip { members, chosen, .. } = &mut self.form else { return Err(Refusal::NoSuchMember) };
        *chosen = Some(members.iter().position(|it| it.name == member).ok_or(Refusal::NoSuchMember)?);
        Ok(())
    }

    /// The one member that is to be read.
    pub(crate) fn member(&self) -> Option<&Member> {
        let Form::Zip { members, chosen, .. } = &self.form else { return None };
        members.get(chosen.or((members.len() == 1).then_some(0))?)
    }

    /// For an archive that is to be read whole, an input for each member that may be a log.
    pub(crate) fn each_member(&self) -> Result<Option<Vec<Self>>, Refusal> {
        let (Form::Zip { members, .. }, None) = (&self.form, self.member()) else { return Ok(None) };
        if members.len() > limits::ARCHIVE_MEMBERS {
            return Err(Refusal::TooManyMembers);
        }
        let size = members.iter().fold(0, |sum: u64, member| sum.saturating_add(member.size));
        if size > limits::SUSPECT_BYTES && size > self.bytes.size() * limits::SUSPECT_RATIO {
            return Err(Refusal::Bomb);
        }
        if size > limits::FILE_BYTES {
            return Err(Refusal::TooLarge);
        }
        Ok(Some(archive::worth_reading(members).map(|member| self.only(member)).collect()))
    }

    /// This archive, as if it held only one of its members.
    pub(crate) fn only(&self, member: &Member) -> Self {
        let mut input = self.clone();
        if let Form::Zip { members, chosen, .. } = &mut input.form {
            (*members, *chosen) = ([member.clone()].into(), None);
        }
        input
    }

    /// The size of what is to be read, as it is stored.
    pub(crate) fn stored_size(&self) -> u64 {
        self.member().map_or(self.bytes.size(), |member| member.stored_size)
    }

    /// The text of a plain file.
    pub(crate) fn as_plain(&self) -> Unpacked {
        let notices = match &self.form {
            Form::Plain(notice) => Vec::from_iter(notice.clone()),
            _ => Vec::new(),
        };
        Unpacked { text: self.bytes.clone(), kept_bytes: 0, damage: None, notices }
    }

    /// Without `keeps_text`, what needed unpacking cannot be read again.
    pub(crate) fn blocks<E: From<Refusal>>(
        &self,
        keeps_text: bool,
        mut take: impl FnMut(&Block) -> Result<(), E>,
    ) -> Result<Unpacked, E> {
        Ok(threads::overlap(|hand_over| self.fill(keeps_text, hand_over), |block| take(block))??)
    }

    /// As `blocks`, for a reader that has several threads, each of which fetches the next block when it is free.
    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn fetch_blocks(
        &self,
        keeps_text: bool,
        consume: impl FnOnce(&mut (dyn FnMut(&mut Block) -> bool + Send)) -> Result<(), Refusal>,
    ) -> Result<Unpacked, Refusal> {
        if !self.is_plain() {
            return threads::fill_ahead(|hand_over| self.fill(keeps_text, hand_over), consume)?;
        }
        // A plain block is read by the core that will parse it, which leaves it in that core's cache.
        let (mut position, mut read) = (0, Ok(()));
        consume(&mut |block| {
            let length = (self.bytes.size() - position).min(super::blocks::BLOCK_BYTES as u64);
            if length == 0 || read.is_err() {
                return false;
            }
            block.text.resize(length as usize, 0);
            read = self.bytes.read_at(position, &mut block.text);
            position += length;
            block.position = position;
            read.is_ok()
        })?;
        Ok(read.map(|()| self.as_plain())?)
    }

    fn fill(&self, keeps_text: bool, hand_over: HandOver<Block>) -> Result<Unpacked, Refusal> {
        let meter = Meter::new(self.member().map_or(self.bytes.size(), |it| it.size), self.stored_size());
        let position = || meter.position();
        let mut blocks = BlockWriter::new(keeps_text && !self.is_plain(), hand_over, &position);
        let mut notices = Vec::new();
        let read = match (&self.form, self.member()) {
            (Form::Zip { archive, .. }, Some(member)) => {
                let mut archive = ZipArchive::clone(archive);
                let file = archive.by_index(member.index).map_err(Refusal::bad_archive)?;
                // One byte more than it should have, so that its checksum is still reached.
                let file = Metered::new(BufReader::new(file.take(member.size.saturating_add(1))), &meter);
                let mut text = decode(Box::new(BufReader::new(Guarded::new(file, &meter))), 1, &meter)?;
                extract(&mut text, &meter, &mut blocks, &mut notices)
            }
            (Form::Plain(_), _) => {
                blocks.read_all(&mut Metered::new(Cursor::new(&self.bytes), &meter))?;
                blocks.end_block()?;
                return Ok(self.as_plain());
            }
            _ => {
                let file = Metered::new(Cursor::new(&self.bytes).buffered(), &meter);
                extract(&mut decode(Box::new(file), 0, &meter)?, &meter, &mut blocks, &mut notices)
            }
        };
        let damage = match read.map_err(io::Error::downcast::<Refusal>) {
            Err(Ok(refusal)) => return Err(refusal),
            Err(Err(error)) => Some(error.to_string()),
            Ok(()) => None,
        };
        blocks.end_block().map_err(|error| error.downcast().unwrap_or_else(Refusal::Unreadable))?;
        let kept = blocks.kept.unwrap_or_default();
        Ok(Unpacked { kept_bytes: kept.memory(), text: Arc::new(kept), damage, notices })
    }
}

/// A plan or a state may quote an error, which does not make it an export of a log.
fn layout_of(sample: &[u8]) -> Layout {
    match sniff::refuse_other_text(sample) {
        Refusal::StateFile | Refusal::ShowJson => Layout::Lines(None),
        _ => Layout::detect(sample),
    }
}

fn extract(
    text: &mut dyn Read,
    meter: &Meter,
    blocks: &mut BlockWriter,
    notices: &mut Vec<FormNotice>,
) -> io::Result<()> {
    let mut sample = Vec::new();
    // A file that is cut short is read as far as it goes.
    let failure = text.take(SAMPLE_BYTES as u64).read_to_end(&mut sample).err();
    meter.lacks_log.set(!recognise::has_terraform_phrase(&sample));
    let layout = layout_of(&sample);
    let mut text = sample.chain(text.take(if failure.is_some() { 0 } else { u64::MAX }));
    match layout {
        Layout::Lines(notice) => {
            notices.extend(notice);
            blocks.read_all(&mut text)?;
        }
        _ => layout.extract(&mut BufReader::with_capacity(1 << 16, text), blocks, notices)?,
    }
    failure.map_or(Ok(()), Err)
}

/// Looks at the start, the end and a few places between, so that a plain file is not read twice.
fn has_utf16(sample: &[u8], file: &dyn ByteSource) -> io::Result<bool> {
    const PROBES: u64 = 8;
    let mut probe = [0; 4096];
    if utf16::is_in(sample) || file.size() == sample.len() as u64 {
        return Ok(utf16::is_in(sample));
    }
    for number in 1..=PROBES {
        file.read_at((file.size() - probe.len() as u64) * number / PROBES, &mut probe)?;
        if utf16::is_in(&probe) {
            return Ok(true);
        }
    }
    Ok(false)
}
