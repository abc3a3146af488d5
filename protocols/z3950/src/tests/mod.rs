mod ber;
mod dialogues;
mod properties;
mod queries;
mod records;
mod script;
mod targets;
mod torture;
