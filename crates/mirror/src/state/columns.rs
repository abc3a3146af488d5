//! Our types as the values of columns.

use std::str::FromStr;

use rusqlite::ToSql;
use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ValueRef};

use crate::digest::Digest;
use crate::local_path::LocalPath;

/// A value that is stored as the text that it displays as.
pub(super) struct Text<T>(pub(super) T);

impl<T: FromStr> FromSql for Text<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        (value.as_str()?.parse().map(Self)).map_err(|_| FromSqlError::InvalidType)
    }
}

impl<T: ToString> ToSql for Text<T> {
    fn to_sql(&self, place: Assign<'_>) -> rusqlite::Result<()> {
        self.0.to_string().to_sql(place)
    }
}

pub(super) fn optional<T: FromStr>(
    row: &rusqlite::Row<'_>,
    column: usize,
) -> rusqlite::Result<Option<T>> {
    Ok(row.get::<_, Option<Text<T>>>(column)?.map(|text| text.0))
}

impl FromSql for Digest {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        FromSql::column_result(value).map(Self)
    }
}

impl ToSql for Digest {
    fn to_sql(&self, place: Assign<'_>) -> rusqlite::Result<()> {
        self.0.to_sql(place)
    }
}

impl FromSql for LocalPath {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        value.as_str().map(Self::from_encoded)
    }
}

impl ToSql for LocalPath {
    fn to_sql(&self, place: Assign<'_>) -> rusqlite::Result<()> {
        self.encoded().to_sql(place)
    }
}

/// Defines an enum that is stored as a word.
macro_rules! stored_enum {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum $name {
            $($(#[$variant_doc])* $variant,)*
        }

        impl rusqlite::ToSql for $name {
            fn to_sql(&self, place: rusqlite::types::Assign<'_>) -> rusqlite::Result<()> {
                match self { $(Self::$variant => $word,)* }.to_sql(place)
            }
        }

        impl rusqlite::types::FromSql for $name {
            fn column_result(value: rusqlite::types::ValueRef<'_>) -> rusqlite::types::FromSqlResult<Self> {
                match value.as_str()? {
                    $($word => Ok(Self::$variant),)*
                    _ => Err(rusqlite::types::FromSqlError::InvalidType),
                }
            }
        }
    };
}
pub(super) use stored_enum;
