//! Number theory, and the bits of a word.

/// Whether `number` is prime, by the Miller–Rabin bases that settle every 64-bit number.
pub fn is_prime(number: u64) -> bool {
    const BASES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
    if number < 2 || BASES.iter().any(|&base| number.is_multiple_of(base)) {
        return BASES.contains(&number);
    }
    let times = |a: u64, b: u64| (u128::from(a) * u128::from(b) % u128::from(number)) as u64;
    let twos = (number - 1).trailing_zeros();
    BASES.iter().all(|&base| {
        let power = (twos..64).rev().fold(1, |power, bit| {
            times(times(power, power), if (number - 1) >> bit & 1 == 1 { base } else { 1 })
        });
        let squares = std::iter::successors(Some(power), |&x| Some(times(x, x)));
        power == 1 || squares.take(twos as usize).any(|x| x == number - 1)
    })
}

pub fn gcd(mut a: u128, mut b: u128) -> u128 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

/// The places of a word's ones, increasing.
#[inline(always)]
pub fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        place
    })
}

/// The same for words in a row.
#[inline(always)]
pub fn all_ones(words: impl IntoIterator<Item = u64>) -> impl Iterator<Item = usize> {
    words.into_iter().enumerate().flat_map(|(at, word)| ones(word).map(move |bit| 64 * at + bit))
}

/// The primes whose product is `number`, least first. 0 and 1 have none.
pub fn prime_factors(mut number: u64) -> Vec<u64> {
    /// Factors below this are found by trial.
    const TRIED: u64 = 1 << 10;
    let (mut factors, mut trial) = (Vec::new(), 2);
    while trial < TRIED && trial * trial <= number {
        if number.is_multiple_of(trial) {
            factors.push(trial);
            number /= trial;
        } else {
            trial += 1 + trial % 2;
        }
    }
    if number >= TRIED * TRIED && trial >= TRIED && !is_prime(number) {
        let factor = proper_factor(number);
        factors.extend([factor, number / factor].into_iter().flat_map(prime_factors));
        factors.sort_unstable();
    } else if number > 1 {
        factors.push(number);
    }
    factors
}

/// About the multiplications that [`prime_factors`] takes: the fourth root of what is left when the
/// small primes are gone.
pub fn factoring_work(mut number: u64) -> u64 {
    for small in 2..64 {
        while number > 1 && number.is_multiple_of(small) {
            number /= small;
        }
    }
    number.isqrt().isqrt()
}

/// A factor of a composite number, neither 1 nor itself, by Pollard's rho method.
fn proper_factor(number: u64) -> u64 {
    /// The differences that share one gcd, which costs far more than their product.
    const BATCH: usize = 32;
    let number = u128::from(number);
    let mut shift = 0;
    loop {
        shift += 1;
        let step = |x: u128| (x * x + shift) % number;
        let (mut slow, mut fast, mut factor) = (2, 2, 1);
        while factor == 1 {
            let (mut product, mut before) = (1, 1);
            for _ in 0..BATCH {
                (slow, fast) = (step(slow), step(step(fast)));
                if product != 0 {
                    (before, product) = (product, product * slow.abs_diff(fast) % number);
                }
            }
            // A product of 0 has all the factors, and the one before it may have just some.
            factor = match gcd(before, number) {
                1 => gcd(product, number),
                factor => factor,
            };
        }
        if factor != number {
            return factor as u64;
        }
    }
}

/// The divisors of `number`, least first. 0 is given none.
pub fn divisors(number: u64) -> Vec<u64> {
    let mut divisors = if number == 0 { Vec::new() } else { vec![1] };
    for powers in prime_factors(number).chunk_by(|a, b| a == b) {
        for earlier in 0..divisors.len() * powers.len() {
            divisors.push(divisors[earlier] * powers[0]);
        }
    }
    divisors.sort_unstable();
    divisors
}

/// Euler's φ: how many of `1..=number` are coprime to `number`.
pub fn totient(number: u64) -> u64 {
    let mut primes = prime_factors(number);
    primes.dedup();
    primes.iter().fold(number, |count, prime| count / prime * (prime - 1))
}
