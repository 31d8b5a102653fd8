//! Tables do what they say, and come back as they were written.
