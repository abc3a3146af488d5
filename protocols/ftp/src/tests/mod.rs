mod listing;
mod reply;
