//! The kinds of export that are read only where an entry of `sources` names their files. Releases
//! before them passed such files over, and an upgrade must publish nothing unasked.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Export {
    OmekaS,
    OmekaXml,
    Iiif,
    Marc,
    Lido,
    DataCite,
    Xls,
    /// An EAD file with digital objects among its components.
    Components,
}

impl Export {
    pub fn name(self) -> &'static str {
        match self {
            Self::OmekaS => "Omeka S JSON",
            Self::OmekaXml => "Omeka Classic XML",
            Self::Iiif => "IIIF",
            Self::Marc => "MARC",
            Self::Lido => "LIDO",
            Self::DataCite => "DataCite",
            Self::Xls => "an Excel 97 workbook",
            Self::Components => "a finding aid with digitised components",
        }
    }
}
