pub mod children;
pub mod day_order;
pub mod doubts;
pub mod join;
pub mod repeated;
