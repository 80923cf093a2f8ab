use std::collections::HashSet;

use glam::DVec3;
use tlascope::scene::{Generator, GeneratorSpec, InstanceSet, SpecError, parse_count};
use tlascope::tlas::Aabb;

/// FNV-1a over the words of every box.
fn fingerprint(set: &InstanceSet) -> u64 {
    let words = set.boxes().iter().flat_map(Aabb::to_bits);
    words.fold(0xCBF2_9CE4_8422_2325, |hash, word| {
        (hash ^ u64::from(word)).wrapping_mul(0x100_0000_01B3)
    })
}

#[test]
fn a_seed_gives_the_same_bits_in_every_release() {
    let expected = [
        4781648418279674923,
        11965734397785712765,
        10870689445354825484,
        15263822593661665821,
        12759432271638289949,
        2125761333655996802,
        7884891107684466385,
        3691550250892207122,
        11112254594522783547,
        18012038075912871304,
        12214138237553140475,
        10489426132999369704,
    ];
    assert_eq!(Generator::ALL.map(|generator| fingerprint(&generator.generate(3333, 7))), expected);
}

#[test]
fn every_generator_gives_n_valid_boxes() {
    for generator in Generator::ALL {
        for (count, seed) in [0, 1, 2, 3, 17, 33, 1025, 100_000].into_iter().zip(0..) {
            let set = generator.generate(count, seed);
            assert_eq!(set.live_rows().len(), count as usize, "{generator} at {count}");
        }
    }
}

#[test]
fn a_scene_grows_without_reshuffling() {
    for generator in Generator::ALL {
        let (small, large) = (generator.generate(100, 3), generator.generate(5000, 3));
        // Sizes follow N, and with them the city's ground and the height of its towers.
        for (a, b) in small.boxes().iter().zip(large.boxes()).skip(1) {
            let moved = (a.centre() - b.centre()).with_y(0.0).length();
            assert!(moved < 0.01, "{generator}: {a:?} became {b:?}");
        }
    }
}

#[test]
fn uniform_fills_its_cube_with_boxes_scaled_to_n() {
    let set = Generator::Uniform.generate(8000, 7);
    let spacing = 1000.0 / 20.0;
    let mut octants = [0; 8];
    for bounds in set.boxes() {
        let half = bounds.extent() / 2.0 / spacing;
        assert!(half.min_element() > 0.0999 && half.max_element() < 0.5001, "{half}");
        assert!((bounds.centre() - 500.0).abs().max_element() <= 500.001);
        octants[bounds.centre().cmpgt(DVec3::splat(500.0)).bitmask() as usize] += 1;
    }
    assert!(octants.iter().all(|count| (900..1100).contains(count)), "{octants:?}");
}

#[test]
fn the_hard_scenes_are_hard_in_the_way_that_they_say() {
    let scene = |generator: Generator| generator.generate(1000, 1);
    let centres = |generator| {
        let centre_bits = |bounds: &Aabb| bounds.centre().to_array().map(f64::to_bits);
        scene(generator).boxes().iter().map(centre_bits).collect::<HashSet<_>>().len()
    };
    assert_eq!((centres(Generator::Identical), centres(Generator::Grid)), (1, 1000));
    assert!((8..=48).contains(&centres(Generator::Duplicates)));
    assert_eq!(scene(Generator::Grid).bounds().extent(), DVec3::splat(96.0));
    assert_eq!(scene(Generator::Plane).bounds().extent().y, 0.0);
    assert_eq!(scene(Generator::Line).bounds().extent().with_x(0.0), DVec3::ZERO);
    assert!(scene(Generator::Degenerate).boxes().iter().all(|b| b.extent().min_element() == 0.0));
    assert_eq!(scene(Generator::Exponential).bounds().extent(), DVec3::splat(1023.0));
    assert!(scene(Generator::Extreme).bounds().extent().min_element() > f64::from(f32::MAX));
    assert!(scene(Generator::Extreme).boxes().iter().any(|b| b.min.x.is_subnormal()));
}

#[test]
fn a_spec_reads_back_as_it_is_shown() {
    for text in ["gen:uniform,n=100k,seed=7", "gen:line,n=0,seed=0", "gen:city,n=16M,seed=1"] {
        assert_eq!(text.parse::<GeneratorSpec>().unwrap().to_string(), text);
    }
    assert_eq!("gen:City".parse(), Ok(GeneratorSpec::default()));
}

#[test]
fn counts_take_suffixes() {
    let counts = ["17", "1.001k", "1.5M", "1e6", "10_000"].map(|text| parse_count(text).unwrap());
    assert_eq!(counts, [17, 1001, 1_500_000, 1_000_000, 10_000]);
}

#[test]
fn a_bad_spec_names_its_bad_part() {
    let refusal = |text: &str| text.parse::<GeneratorSpec>().unwrap_err();
    assert_eq!(refusal("gen:town"), SpecError::UnknownGenerator("town".into()));
    assert_eq!(refusal("gen:grid,size=3"), SpecError::UnknownSetting("size=3".into()));
    assert_eq!(refusal("gen:grid,n=1.5"), SpecError::BadCount("1.5".into()));
    assert_eq!(refusal("gen:grid,n=-1"), SpecError::BadCount("-1".into()));
    assert_eq!(refusal("gen:grid,n=5000M"), SpecError::TooMany("5000M".into()));
    assert_eq!(refusal("gen:grid,seed=x"), SpecError::BadSeed("x".into()));
}
