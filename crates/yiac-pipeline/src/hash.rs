//! The hash by which one job vouches for a file or a record to another.

use sha2::{Digest, Sha256};

pub fn hash_of(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}
