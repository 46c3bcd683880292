//! The settings that are one line of text each.

use crate::model::config::{BaseUrl, Config, colour, email, in_hex, website};
use crate::model::protocol::is_repository_identifier;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Detail {
    Name,
    BaseUrl,
    Identifier,
    AdminEmail,
    Description,
    Institution,
    Logo,
    Colour,
    Website,
}

/// Each as it would be typed.
pub fn details(config: &Config) -> BTreeMap<Detail, String> {
    BTreeMap::from([
        (Detail::Name, config.name.clone()),
        (Detail::BaseUrl, config.base_url.to_string()),
        (Detail::Identifier, config.stated_identifier.clone().unwrap_or_default()),
        (Detail::AdminEmail, config.admin_emails.join(", ")),
        (Detail::Description, config.description.clone().unwrap_or_default()),
        (Detail::Institution, config.institution.clone().unwrap_or_default()),
        (Detail::Logo, config.logo.clone().unwrap_or_default()),
        (Detail::Colour, config.colour.as_ref().map(in_hex).unwrap_or_default()),
        (Detail::Website, config.website.clone().unwrap_or_default()),
    ])
}

impl Detail {
    /// An empty text takes the setting out. It fails with the fix.
    pub fn set(self, text: &str, config: &mut Config) -> Result<(), String> {
        let optional = (!text.is_empty()).then(|| text.to_owned());
        match self {
            Self::Name => config.name = optional.ok_or("Write the archive's name.")?,
            Self::BaseUrl => config.base_url = BaseUrl::parse(text)?,
            Self::Identifier if !text.is_empty() && !is_repository_identifier(text) => {
                return Err("Write a name with dots, such as archive.example.org.".into());
            }
            Self::Identifier => config.stated_identifier = optional,
            Self::AdminEmail => {
                config.admin_emails =
                    text.split(',').map(|one| email(one.trim())).collect::<Result<_, _>>()?;
            }
            Self::Description => config.description = optional,
            Self::Institution => config.institution = optional,
            Self::Logo => config.logo = optional,
            Self::Colour => config.colour = optional.as_deref().map(colour).transpose()?,
            Self::Website => config.website = optional.as_deref().map(website).transpose()?,
        }
        Ok(())
    }
}
