"""What the traits of obstacles do."""
