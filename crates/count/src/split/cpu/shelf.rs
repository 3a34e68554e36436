//! Lets the threads find each other's pieces, and keeps those for reuse as far as the memory allows.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Weak};

use super::piece::{Piece, Source};
use crate::run::lock;

/// Names a piece of a strip.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Key {
    pub colour: usize,
    pub first_r1: usize,
    pub first_class: usize,
}

/// A strip, and unless it is meant whole, the first r1 of a block.
pub(super) type Scope = (usize, Option<usize>);

/// A shelf for each scope that some thread is working on.
pub(super) struct Shelves {
    in_use: Mutex<HashMap<Scope, Weak<Shelf>>>,
    free_bytes: Arc<AtomicUsize>,
}

impl Shelves {
    pub fn new(bytes: usize) -> Self {
        Self { in_use: Mutex::default(), free_bytes: Arc::new(bytes.into()) }
    }

    /// A shelf is emptied when the last thread lets go of it.
    pub fn of(&self, scope: Scope) -> Arc<Shelf> {
        let mut in_use = lock(&self.in_use);
        let known = in_use.entry(scope).or_default();
        known.upgrade().unwrap_or_else(|| {
            let shelf = Shelf { places: Mutex::default(), free_bytes: self.free_bytes.clone() };
            let shelf = Arc::new(shelf);
            *known = Arc::downgrade(&shelf);
            shelf
        })
    }
}

/// Takes what fits and then refuses more: the pieces are used in cycles, so to evict the oldest
/// would be to evict the next one needed.
pub(super) struct Shelf {
    places: Mutex<HashMap<Key, Place>>,
    free_bytes: Arc<AtomicUsize>,
}

#[derive(Default)]
struct Place {
    /// A piece that was refused can still be found while any thread has it in hand.
    piece: Weak<Piece>,
    /// Set while the piece is being listed, and afterwards if it is kept.
    held: Option<Arc<Piece>>,
    bytes: usize,
}

impl Shelf {
    pub fn free_bytes(&self) -> usize {
        self.free_bytes.load(Relaxed)
    }

    /// The piece, which may be yet to be listed.
    pub fn piece(&self, key: Key, source: &Source) -> Arc<Piece> {
        let mut places = lock(&self.places);
        let place = places.entry(key).or_default();
        place.piece.upgrade().unwrap_or_else(|| {
            let piece = place.held.insert(Arc::new(Piece::new(source)));
            place.piece = Arc::downgrade(piece);
            piece.clone()
        })
    }

    /// Keeps a piece that has just been listed, if it is wanted and there is room.
    pub fn settle(&self, key: Key, bytes: usize, is_wanted: bool) {
        let mut places = lock(&self.places);
        let place = places.entry(key).or_default();
        let reserve = |free: usize| free.checked_sub(bytes).filter(|_| is_wanted);
        match self.free_bytes.fetch_update(Relaxed, Relaxed, reserve) {
            Ok(_) => place.bytes = bytes,
            Err(_) => place.held = None,
        }
    }
}

impl Drop for Shelf {
    fn drop(&mut self) {
        let freed = lock(&self.places).drain().map(|(_, place)| place.bytes).sum();
        self.free_bytes.fetch_add(freed, Relaxed);
    }
}
