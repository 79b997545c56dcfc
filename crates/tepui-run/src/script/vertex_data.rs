//! Reads `[vertex data]`: a line of headings, then a line for each vertex.

use tepui_ir::{Scalar, Type};

use super::words::{bits, first, numeric_type};
use crate::Stop;

/// The data for an attribute, or for one column of a matrix.
#[derive(Clone)]
pub(crate) struct Column {
    /// Or its location.
    pub attribute: String,
    pub matrix_column: usize,
    pub scalar: Scalar,
    pub width: usize,
    /// `width` for each vertex.
    pub words: Vec<u64>,
}

#[derive(Clone, Default)]
pub(crate) struct VertexData {
    pub columns: Vec<Column>,
    pub rows: usize,
}

impl VertexData {
    pub(super) fn add(&mut self, words: &[&str]) -> Result<(), Stop> {
        if self.columns.is_empty() {
            for word in words {
                let wrong = || Stop::Failed(format!("`{word}` is not `name/storage/type`"));
                self.columns.push(heading(word).ok_or_else(wrong)?);
            }
            return Ok(());
        }
        let count = self.columns.iter().map(|column| column.width).sum();
        let mut words = first(words, count)?.iter();
        for column in &mut self.columns {
            for word in words.by_ref().take(column.width) {
                column.words.push(bits(column.scalar, word)?);
            }
        }
        self.rows += 1;
        Ok(())
    }
}

/// `name/storage/type`, where the type may be a count, and a matrix's column may follow.
fn heading(word: &str) -> Option<Column> {
    let mut parts = word.split('/');
    let (attribute, storage, ty) = (parts.next()?, parts.next()?, parts.next()?);
    let width = ty.parse().ok().or(numeric_type(ty).map(Type::width))?;
    let matrix_column = parts.next().map_or(Some(0), |index| index.parse().ok())?;
    (1..=4).contains(&width).then_some(Column {
        attribute: attribute.into(),
        matrix_column,
        scalar: numeric_type(storage)?.component()?,
        width,
        words: Vec::new(),
    })
}
