//! The kinds of problem. Their headings are the `kind` in the JSON, and so may not change.

use serde::{Serialize, Serializer};

macro_rules! topics {
    ($($name:ident = $heading:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Topic {
            $($name,)*
            /// One of an aggregator's requirements, which brings its own heading.
            Aggregator(&'static str),
        }

        impl Topic {
            /// The heading under which problems of this kind are grouped.
            pub fn heading(self) -> &'static str {
                match self {
                    $(Self::$name => $heading,)*
                    Self::Aggregator(heading) => heading,
                }
            }
        }
    };
}

topics! {
    Address = "address",
    AmbiguousDate = "ambiguous date",
    AnotherBuild = "another build",
    BaseUrlDiffers = "baseURL differs",
    Bucket = "bucket",
    Cached = "cached",
    ChangeMayBeMissed = "change may be missed",
    ClientsBlocked = "clients blocked",
    Configuration = "configuration",
    ContentType = "content type",
    DamagedBuild = "damaged build",
    DamagedRecord = "damaged record",
    Decision = "what init decided",
    DeclaredDatestampOverridden = "declared datestamp overridden",
    DeletionNotServed = "deletion not served",
    Deploy = "deploy",
    DeployRefused = "deploy refused",
    Draft = "draft",
    DuplicateIdentifier = "duplicate identifier",
    DuplicateKey = "duplicate key",
    EditedOnBothSides = "edited on both sides",
    EmptyRecord = "empty record",
    Encoding = "encoding",
    FileAccess = "file access",
    FileKept = "file kept",
    FileNotRead = "file not read",
    FilesMissing = "files missing",
    FilesNotPlaced = "files not placed",
    FirstPage = "first page",
    FolderInUse = "folder in use",
    ForbiddenCharacter = "forbidden character",
    FormatLeftOut = "format left out",
    Header = "header",
    HeldBack = "held back",
    HiddenCells = "hidden cells",
    HtmlInAValue = "HTML in a value",
    IdentifierIsNoUri = "identifier is no URI",
    IdlePattern = "pattern matches nothing",
    IllegalDate = "illegal date",
    IllegalIdentifier = "illegal identifier",
    IllegalSet = "illegal set",
    Import = "import",
    IncludesNotRun = "includes not run",
    LanguageCode = "language code",
    LargeRecord = "large record",
    Ledger = "ledger",
    Limit = "limit",
    Link = "link",
    LookUp = "look-up",
    LoopingToken = "looping token",
    Loss = "loss",
    MissingId = "missing id",
    MixedBuilds = "mixed builds",
    NestedField = "nested field",
    NoBuild = "no build",
    NoEntry = "no entry of sources",
    NoLedger = "no ledger",
    NoOaiDc = "no oai_dc",
    NoPost = "no POST",
    NoRecords = "no records",
    NotFound = "not found",
    NotMapped = "heading not mapped",
    NotThere = "not in the sources",
    NotUnderstood = "value not understood",
    NotWellFormed = "not well-formed",
    NothingToDerive = "nothing to derive",
    OldRules = "old rules",
    OlderVersion = "older version",
    Orphan = "child without parent",
    OutputFolder = "output folder",
    PlaceholderValue = "placeholder value",
    Placeholders = "placeholders",
    PlainHost = "plain host",
    PostLosesItsBody = "POST loses its body",
    Preview = "preview",
    PublicationTime = "publication time",
    QueryIgnored = "query ignored",
    Quotes = "quotes",
    RecordLost = "record lost",
    RecordNotFound = "record not found",
    RecordSetAside = "record set aside",
    Redirect = "redirect",
    RepeatedId = "repeated id",
    Report = "report",
    RepositoryIdentifier = "repository identifier",
    RowWithoutScan = "row without a file",
    RulesNotInEffect = "rules not in effect",
    ScanInDoubt = "file of doubtful owner",
    ScanNotPublished = "file not published",
    ScanWithoutRow = "file without a row",
    ServerError = "server error",
    Setting = "setting",
    SeveralValues = "several values",
    Sftp = "SFTP",
    Ftps = "FTPS",
    SheetNotRead = "sheet not read",
    ShortList = "short list",
    ShortRow = "short row",
    SignedLink = "signed link",
    StaleResponse = "stale response",
    StaticRepository = "static repository",
    Strict = "strict",
    Structure = "structure",
    Syntax = "syntax",
    TokenLoops = "token loops",
    TokenRefused = "token refused",
    TooLargeForCloudFront = "too large for CloudFront",
    TrialBuilds = "trial builds",
    Undecided = "undecided",
    UndeclaredPrefix = "undeclared prefix",
    UnevenLists = "uneven lists",
    UnfinishedDeploy = "unfinished deploy",
    UnknownField = "unknown field",
    UnknownXml = "unknown XML",
    Unreachable = "unreachable",
    UnstableId = "unstable id",
    UnusedSetting = "unused setting",
    ValuesReplaced = "values replaced",
    WindowsWidened = "windows widened",
    WrappedRecords = "wrapped records",
    WrongSelection = "wrong selection",
    WrongStatus = "wrong status",
}

impl Serialize for Topic {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.heading())
    }
}
