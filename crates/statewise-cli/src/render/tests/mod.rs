mod junit;
mod page;
mod reading;
mod results;
