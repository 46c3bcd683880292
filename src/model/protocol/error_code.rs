use crate::plumbing::xml::{WriteXml, written};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorCode {
    BadVerb,
    BadArgument,
    BadResumptionToken,
    CannotDisseminateFormat,
    IdDoesNotExist,
    NoRecordsMatch,
    NoSetHierarchy,
}

impl ErrorCode {
    pub const ALL: [Self; 7] = [
        Self::BadVerb,
        Self::BadArgument,
        Self::BadResumptionToken,
        Self::CannotDisseminateFormat,
        Self::IdDoesNotExist,
        Self::NoRecordsMatch,
        Self::NoSetHierarchy,
    ];

    fn wording(self) -> (&'static str, &'static str) {
        match self {
            Self::BadVerb => ("badVerb", "The verb is missing, repeated or not one of the six."),
            Self::BadArgument => {
                ("badArgument", "An argument is missing, repeated, unknown or ill-formed.")
            }
            Self::BadResumptionToken => {
                ("badResumptionToken", "This repository did not issue that token.")
            }
            Self::CannotDisseminateFormat => {
                ("cannotDisseminateFormat", "That format is not available.")
            }
            Self::IdDoesNotExist => ("idDoesNotExist", "No item has that identifier."),
            Self::NoRecordsMatch => ("noRecordsMatch", "No record matches the request."),
            Self::NoSetHierarchy => ("noSetHierarchy", "This repository has no sets."),
        }
    }

    pub fn name(self) -> &'static str {
        self.wording().0
    }

    pub fn element(self) -> String {
        let (code, message) = self.wording();
        written(|xml| xml.element_with("error", &[("code", code)], message))
    }
}
