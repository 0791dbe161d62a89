//! Macros for the code that has the same form in every backend. They hold most of the crate's
//! `unsafe`.

/// Defines a token for a list of target features. The same list drives detection and code
/// generation, so the two cannot disagree.
///
/// `Token with Wider` gives the token a field that may hold the proof of a wider instruction set.
/// Detection leaves it empty. It is filled when a wider token is narrowed: `Avx2` that was made from
/// `Avx512` keeps to 256-bit vectors, but its Keccak may still use AVX-512's rotations on them.
#[cfg(any(x86_backends, arm_backends))]
macro_rules! token {
    ($(#[$doc:meta])* $Token:ident $(with $Wider:ty)?: $($feature:tt),+) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[allow(unreachable_pub, reason = "one token serves only inside this crate")]
        pub struct $Token((), $(Option<$Wider>)?);

        impl $Token {
            /// Returns the token if this CPU and its operating system support the instructions.
            #[inline]
            pub(crate) fn detect() -> Option<Self> {
                cpufeatures::new!(features, $($feature),+);
                features::get().then_some(Self((), $(None::<$Wider>)?))
            }

            /// Calls `work`, which must be `#[inline(always)]`, compiled with these instructions.
            #[inline(always)]
            pub(crate) fn vectorize<R>(self, work: impl FnOnce() -> R) -> R {
                $(#[target_feature(enable = $feature)])+
                #[inline]
                fn enter<R>(work: impl FnOnce() -> R) -> R {
                    work()
                }
                // SAFETY: `self` exists, so the features were detected.
                unsafe { enter(work) }
            }
        }
    };
}

/// Implements `Simd` for a token. The hash cores are neither generic nor inlined, so they are
/// compiled once, here, and stay small enough for the instruction cache.
macro_rules! simd {
    (
        $Token:ident { $(type $Name:ident = $Vector:ty;)+ }
        low_halves($a:ident, $b:ident) = $low_halves:expr;
        single_keccak($this:ident) = $Single:ty, $single_token:expr;
        $(keccak_by($carrier:ident) = $better:expr;)?
        $(has_arm_sha3 = $has_arm_sha3:literal;)?
    ) => {
        impl $crate::sealed::Sealed for $Token {}

        impl $crate::Simd for $Token {
            $(type $Name = $Vector;)+

            #[inline(always)]
            fn vectorize<R>(self, work: impl FnOnce() -> R) -> R {
                $Token::vectorize(self, work)
            }

            #[inline(never)]
            fn keccak_f(self, state: &mut [Self::U64; 25]) {
                $(
                    let $carrier = self;
                    if let Some(better) = $better {
                        return better.keccak_f_narrow(state);
                    }
                )?
                const IN_MEMORY: bool =
                    cfg!(x86_backends) && matches!(size_of::<<$Token as $crate::Simd>::U64>(), 16 | 32);
                const HAS_ARM_SHA3: bool = $($has_arm_sha3 ||)? false;
                self.vectorize(
                    #[inline(always)]
                    || $crate::hash::keccak::permute::<_, IN_MEMORY, HAS_ARM_SHA3>(self, state),
                )
            }

            #[inline(always)]
            fn low_halves(self, [first, second]: [Self::U64; 2]) -> Self::U32 {
                let ($a, $b) = (first.0, second.0);
                #[allow(unused_unsafe, reason = "portable vectors use no intrinsics")]
                // SAFETY: `self` proves the instructions.
                unsafe { $low_halves }
            }

            #[inline(never)]
            fn keccak_f_single(self, state: &mut [u64; 25]) {
                $(
                    let $carrier = self;
                    if let Some(better) = $better {
                        return better.keccak_f_single(state);
                    }
                )?
                const HAS_ARM_SHA3: bool = $($has_arm_sha3 ||)? false;
                // Apple's cores have those instructions in every vector unit. Neoverse N2 and V2 have
                // them in one, and permute a single state sooner in their integer registers.
                if HAS_ARM_SHA3 && !cfg!(target_vendor = "apple") {
                    return $crate::Portable.keccak_f_single(state);
                }
                let $this = self;
                self.vectorize(
                    #[inline(always)]
                    || $crate::hash::keccak::permute_single::<$Single, HAS_ARM_SHA3>($single_token, state),
                )
            }

            #[inline(never)]
            fn sha256_compress(self, state: &mut [Self::U32; 8], block: &[[Self::U32; 8]; 2]) {
                self.vectorize(
                    #[inline(always)]
                    || $crate::hash::sha2_rounds::compress(self, state, block),
                )
            }

            #[inline(never)]
            fn sha512_compress(self, state: &mut [Self::U64; 8], block: &[[Self::U64; 8]; 2]) {
                self.vectorize(
                    #[inline(always)]
                    || $crate::hash::sha2_rounds::compress(self, state, block),
                )
            }
        }
    };
}

/// Defines methods that are each one expression of intrinsics on the raw registers.
///
/// The expression runs in an `unsafe` block, so it may use only the instructions that the
/// vector's token proves, and no pointers. `name(a, b; count)` takes vectors `a` (which is `self`)
/// and `b`, and the integer `count`.
macro_rules! intrinsics {
    ($($name:ident $(<$BITS:ident>)? ($a:ident $(, $b:ident)* $(; $count:ident)?) = $body:expr;)*) => {$(
        #[inline(always)]
        fn $name$(<const $BITS: i32>)?(self $(, $b: Self)* $(, $count: u32)?) -> Self {
            let $a = self.0;
            $(let $b = $b.0;)*
            #[allow(unused_unsafe, reason = "portable vectors use no intrinsics")]
            // SAFETY: a vector is made only from a token that proves its instructions.
            Self(unsafe { $body })
        }
    )*};
}

macro_rules! bitwise {
    ($Vector:ident, $and:path, $or:path, $xor:path) => {
        impl core::ops::BitAnd for $Vector {
            type Output = Self;
            intrinsics! { bitand(a, b) = $and(a, b); }
        }

        impl core::ops::BitOr for $Vector {
            type Output = Self;
            intrinsics! { bitor(a, b) = $or(a, b); }
        }

        impl core::ops::BitXor for $Vector {
            type Output = Self;
            intrinsics! { bitxor(a, b) = $xor(a, b); }
        }
    };
}

/// Defines a vector type around a raw register. The rules of `intrinsics!` hold for each body.
macro_rules! vector {
    (
        $Vector:ident($Raw:ty) = [$Word:ty; $lanes:literal] by $Token:ty;
        bitwise = $and:path, $or:path, $xor:path;
        splat($word:ident) = $splat:expr;
        $($methods:tt)*
    ) => {
        #[doc = concat!("`[", stringify!($Word), "; ", $lanes, "]` in one register.")]
        #[derive(Clone, Copy, Debug)]
        #[repr(transparent)]
        #[allow(unreachable_pub, reason = "one vector serves only inside this crate")]
        pub struct $Vector(pub(crate) $Raw);

        const _: () = assert!(size_of::<$Raw>() == size_of::<[$Word; $lanes]>());
        const _: () = assert!(align_of::<$Raw>() >= align_of::<$Word>());

        impl $crate::sealed::Sealed for $Vector {}

        bitwise!($Vector, $and, $or, $xor);

        impl $crate::Vector for $Vector {
            type Word = $Word;
            type Token = $Token;
            const LANES: usize = $lanes;

            #[inline(always)]
            fn splat(_: $Token, $word: $Word) -> Self {
                #[allow(unused_unsafe, reason = "portable vectors use no intrinsics")]
                // SAFETY: the token proves the instructions.
                Self(unsafe { $splat })
            }

            #[inline(always)]
            fn load(_: $Token, words: &[$Word]) -> Self {
                // SAFETY: the slice is cut to the register's size, and any bits are a register.
                Self(unsafe { words[..$lanes].as_ptr().cast::<$Raw>().read_unaligned() })
            }

            #[inline(always)]
            fn lanes(&self) -> &[$Word] {
                // SAFETY: size and alignment are asserted above, and any bits are words.
                unsafe { &*core::ptr::from_ref(self).cast::<[$Word; $lanes]>() }
            }

            #[inline(always)]
            fn lanes_mut(&mut self) -> &mut [$Word] {
                // SAFETY: as in `lanes`, and any words are a register.
                unsafe { &mut *core::ptr::from_mut(self).cast::<[$Word; $lanes]>() }
            }

            intrinsics! { $($methods)* }
        }
    };
}

/// Defines a vector of bytes around a raw register, as `vector!` does for words.
#[cfg(any(x86_backends, arm_backends))]
macro_rules! bytes {
    (
        $Bytes:ident($Raw:ty) by $Token:ty;
        narrow($this:ident) -> $Narrow:ty = $narrow:expr;
        bitwise = $and:path, $or:path, $xor:path;
        splat($byte:ident) = $splat_byte:expr;
        splat_u16($word:ident) = $splat:expr;
        splat_lane($lane:ident) = $splat_lane:expr;
        load_lanes($source:ident) = $load_lanes:expr;
        interleave($left:ident, $right:ident) = $interleave:expr;
        top_bits($whole:ident) = $top_bits:expr;
        unzip($first:ident, $next:ident) = $unzip:expr;
        zip($even:ident, $odd:ident) = $zip:expr;
        lookup($indices:ident, $table:ident, $part:ident of $part_len:literal, $found:ident) = $lookup:expr;
        $($methods:tt)*
    ) => {
        /// The bytes of one register.
        #[derive(Clone, Copy, Debug)]
        pub struct $Bytes($Raw);

        impl $crate::sealed::Sealed for $Bytes {}

        bitwise!($Bytes, $and, $or, $xor);

        impl $crate::bytes::Shuffle for $Token {
            type Bytes = $Bytes;
            type Narrow = $Narrow;

            #[inline(always)]
            fn narrow(self) -> $Narrow {
                let $this = self;
                $narrow
            }

            #[inline(always)]
            fn vectorize<R>(self, work: impl FnOnce() -> R) -> R {
                <$Token>::vectorize(self, work)
            }
        }

        impl $crate::bytes::Bytes for $Bytes {
            type Token = $Token;
            const LEN: usize = size_of::<$Raw>();

            #[inline(always)]
            fn load(_: $Token, bytes: &[u8]) -> Self {
                // SAFETY: the slice is cut to the register's size, and any bits are a register.
                Self(unsafe { bytes[..Self::LEN].as_ptr().cast::<$Raw>().read_unaligned() })
            }

            #[inline(always)]
            fn store(self, bytes: &mut [u8]) {
                // SAFETY: the slice is cut to the register's size.
                unsafe { bytes[..Self::LEN].as_mut_ptr().cast::<$Raw>().write_unaligned(self.0) }
            }

            #[inline(always)]
            fn splat_u16(_: $Token, $word: u16) -> Self {
                // SAFETY: the token proves the instructions.
                Self(unsafe { $splat })
            }

            #[inline(always)]
            fn splat(_: $Token, $byte: u8) -> Self {
                // SAFETY: the token proves the instructions.
                Self(unsafe { $splat_byte })
            }

            #[inline(always)]
            fn splat_lane(_: $Token, bytes: &[u8; 16]) -> Self {
                let $lane = bytes.as_ptr();
                // SAFETY: the token proves the instructions, and the expression reads 16 bytes.
                Self(unsafe { $splat_lane })
            }

            #[inline(always)]
            fn load_lanes(_: $Token, bytes: &[u8], stride: usize) -> Self {
                let start = bytes[..$crate::bytes::span_of_lanes::<Self>(stride)].as_ptr();
                let $source: [_; Self::LEN / 16] = core::array::from_fn(|lane| start.wrapping_add(lane * stride));
                // SAFETY: the token proves the instructions, and the expression reads 16 bytes at
                // each pointer, all within the span.
                Self(unsafe { $load_lanes })
            }

            #[inline(always)]
            fn store_lanes(self, bytes: &mut [u8], stride: usize) {
                let start = bytes[..$crate::bytes::span_of_lanes::<Self>(stride)].as_mut_ptr();
                // SAFETY: a register is a whole number of lanes.
                let lanes: [[u8; 16]; Self::LEN / 16] = unsafe { core::mem::transmute(self.0) };
                for lane in 0..lanes.len() {
                    // SAFETY: every lane lies within the span.
                    unsafe { start.add(lane * stride).cast::<[u8; 16]>().write(lanes[lane]) }
                }
            }

            #[inline(always)]
            fn interleave(self, other: Self) -> [Self; 2] {
                let ($left, $right) = (self.0, other.0);
                // SAFETY: a vector is made only from a token that proves its instructions.
                let [low, high] = unsafe { $interleave };
                [Self(low), Self(high)]
            }

            #[inline(always)]
            fn top_bits(self) -> u64 {
                let $whole = self.0;
                // SAFETY: a vector is made only from a token that proves its instructions.
                unsafe { $top_bits }
            }

            #[inline(always)]
            fn unzip(self, next: Self) -> [Self; 2] {
                let ($first, $next) = (self.0, next.0);
                // SAFETY: a vector is made only from a token that proves its instructions.
                let [even, odd] = unsafe { $unzip };
                [Self(even), Self(odd)]
            }

            #[inline(always)]
            fn zip(self, odd: Self) -> [Self; 2] {
                let ($even, $odd) = (self.0, odd.0);
                // SAFETY: a vector is made only from a token that proves its instructions.
                let [first, next] = unsafe { $zip };
                [Self(first), Self(next)]
            }

            #[inline(always)]
            fn lookup<const TABLES: usize>(
                self,
                tables: &[[u8; $crate::bytes::TABLE_LEN]; TABLES],
                entries: usize,
            ) -> [Self; TABLES] {
                // SAFETY: any bits are a register, and `self` proves its instructions.
                let mut results = [Self(unsafe { core::mem::zeroed() }); TABLES];
                let $indices = self.0;
                for $part in 0..entries.min($crate::bytes::TABLE_LEN).div_ceil($part_len) {
                    for i in 0..TABLES {
                        let $found = results[i].0;
                        let $table = tables[i].as_chunks::<$part_len>().0[$part].as_ptr();
                        // SAFETY: `self` proves the instructions, and the expression reads no
                        // more than the one part of the table.
                        results[i].0 = unsafe { $lookup };
                    }
                }
                results
            }

            intrinsics! { $($methods)* }
        }
    };
}

/// Repeats `body` with `index` bound to each literal, so that it is a constant at any `opt-level`.
macro_rules! unroll {
    ($index:ident in [$($value:literal)+] $body:block) => {$({
        let $index: usize = $value;
        $body
    })+};
}

/// Implements `Carryless` for a token, with a pair around a raw register. The rules of
/// `intrinsics!` hold for each body.
#[cfg(any(x86_backends, arm_backends))]
macro_rules! carryless {
    ($Pair:ident($Raw:ty) by $Token:ident; bitwise = $and:path, $or:path, $xor:path; $($methods:tt)*) => {
        /// Two limbs in one register.
        #[derive(Clone, Copy, Debug)]
        pub struct $Pair($Raw);

        impl $crate::sealed::Sealed for $Token {}
        impl $crate::sealed::Sealed for $Pair {}

        bitwise!($Pair, $and, $or, $xor);

        impl $crate::carryless::Carryless for $Token {
            type Pair = $Pair;

            #[inline(always)]
            fn pair(self, limbs: [u64; 2]) -> $Pair {
                // SAFETY: any bits are a register.
                $Pair(unsafe { core::mem::transmute::<[u64; 2], $Raw>(limbs) })
            }

            #[inline(always)]
            fn vectorize<R>(self, work: impl FnOnce() -> R) -> R {
                $Token::vectorize(self, work)
            }
        }

        impl $crate::carryless::Pair for $Pair {
            #[inline(always)]
            fn limbs(self) -> [u64; 2] {
                // SAFETY: any bits are limbs.
                unsafe { core::mem::transmute::<$Raw, [u64; 2]>(self.0) }
            }

            intrinsics! { $($methods)* }
        }
    };
}
