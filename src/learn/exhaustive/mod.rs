//! The learner of Shoudai, Matsumoto and Suzuki, which asks every question of its table.
