mod frame;
mod mechanisms;
